import type { Block, DescriptorFields } from "../core";
import { coalesce } from "../engine/coalesce";
import { type Engine, Stopped } from "../engine/engine";
import { replaceQuery } from "../router/page";
import { fill, h } from "../ui/dom";
import { messageOf } from "../ui/notices";

const PARAMETER = "dwords";

/** The fields of a descriptor, under a place to paste one. The address keeps what is pasted. */
export function reading(
  { name, processor, dwords, blocks }: DescriptorFields,
  engine: Engine,
  query: URLSearchParams,
  draw: (block: Block) => HTMLElement | HTMLElement[],
): HTMLElement {
  const field = h("textarea", { rows: Math.ceil(dwords / 8), spellcheck: "false", autocapitalize: "off" });
  const problem = h("p.refusal", { role: "alert" });
  const fields = h("div");
  const show = (shown: Block[], message = ""): void => {
    fill(fields, ...shown.flatMap(draw));
    fill(problem, message);
  };
  const update = coalesce(
    async () => show((await engine.call("readDescriptor", name, processor, field.value)).blocks),
    (error) => error instanceof Stopped || show(blocks, `${messageOf(error)}.`),
  );
  field.addEventListener("input", () => {
    if (field.value) query.set(PARAMETER, field.value);
    else query.delete(PARAMETER);
    replaceQuery(query);
    update();
  });
  field.value = query.get(PARAMETER) ?? "";
  show(blocks);
  if (field.value) update();
  const label = h("label", {}, `Paste its ${dwords} dwords in hex, or its bytes`, field);
  return h("div.reading", {}, label, problem, fields);
}
