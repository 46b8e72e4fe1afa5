/** The fields for the inputs of a run. */

import { button, fill, h, prose } from "../ui/dom";
import { option } from "../ui/picker";
import type { Inputs, Launched } from "./emulator";
import { freshId, sentence, setText } from "./parts";

type Key = keyof Inputs;
type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export const PLAIN = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };

const VALUES = [
  ["u32:7  f32:0.5  f16x2:1,2", "A number. A register also takes a list, with one for each lane."],
  ["0,1,...  f32:random", "A list that goes on. One without the dots repeats."],
  ["zeros:1024  f32[64]:0,1,...", "A buffer. Two registers get its address, and four a descriptor."],
  ["local:256  lds=u32[64]:0,1,...", "LDS as an argument, and among the registers, what the LDS starts with"],
  ["args  group  group.y", "For registers: the address of the arguments, or the group's number"],
];

/** One for each line that is not empty. */
export function linesOf(text: string): string[] {
  return text.split("\n").filter((line) => line.trim());
}

export function valuesHelp(): HTMLElement {
  const rows = VALUES.flatMap(([forms = "", meaning]) => [
    h("dt", {}, h("code", {}, forms)),
    h("dd", {}, meaning),
  ]);
  return h("details.help", {}, h("summary", {}, "How to write values"), h("dl", {}, ...rows));
}

export class Form {
  private readonly fields: Record<Key, Field> = {
    kernel: h("select"),
    grid: h("input", { ...PLAIN, placeholder: "one group" }),
    group: h("input", { ...PLAIN, placeholder: "one wave" }),
    lds: h("input", { ...PLAIN, placeholder: "none", inputmode: "numeric" }),
    maxSteps: h("input", { ...PLAIN, placeholder: "the default", inputmode: "numeric" }),
    arguments: h("textarea", { ...PLAIN, rows: 4, wrap: "off", placeholder: "such as f32[64]:0,1,..." }),
    set: h("textarea", { ...PLAIN, rows: 4, wrap: "off", placeholder: "such as v1=f32:0,0.5,..." }),
  };
  private readonly brief = h("code");
  private readonly kernel = this.labelled("kernel", "Kernel");
  private readonly problem = h("p.refusal", { id: freshId(), role: "alert" });
  readonly element = h(
    "details.inputs",
    {},
    h("summary", {}, h("h2", {}, "Inputs"), this.brief),
    this.problem,
    h(
      "div.fields",
      {},
      this.kernel,
      this.labelled("grid", "Grid, in work-items"),
      this.labelled("group", "Group"),
      this.labelled("lds", "More LDS, in bytes"),
      this.labelled("maxSteps", "Most steps of a wave"),
      this.labelled("arguments", "Arguments, one on each line"),
      this.labelled("set", "Registers, one on each line"),
    ),
    valuesHelp(),
  );
  /** What the fields stand for. While the settings hold it too, what is typed in them is left alone. */
  private shown: Inputs | undefined;

  constructor(private readonly changed: (inputs: Inputs) => void) {
    this.element.addEventListener("input", () => this.send());
    this.kernel.hidden = true;
  }

  show(inputs: Inputs | undefined): void {
    // A stored draft may hold anything.
    const text = (key: Key): string => [inputs?.[key] ?? ""].flat().join("\n");
    const { kernel, grid, arguments: values, set } = Object(inputs) as Inputs;
    setText(
      this.brief,
      [kernel, grid && `grid ${grid}`, values, set].flat().filter(Boolean).join("  ") || "none",
    );
    if (inputs === this.shown) return;
    this.shown = inputs;
    fill(this.fields.kernel, option(text("kernel"), text("kernel")));
    for (const [key, field] of Object.entries(this.fields)) field.value = text(key as Key);
  }

  read(): Inputs {
    const { kernel, grid, group, lds, maxSteps, arguments: values, set } = this.fields;
    return {
      kernel: kernel.value,
      grid: grid.value,
      group: group.value,
      lds: lds.value,
      maxSteps: maxSteps.value,
      arguments: linesOf(values.value),
      set: linesOf(set.value),
    };
  }

  showOutcome({ kernels, suggested, refusal }: Launched): void {
    const { kernel, arguments: values } = this.fields;
    const chosen = kernel.value;
    const names = [...new Set(["", ...kernels, chosen])];
    fill(kernel, ...names.map((name) => option(name, name || "Choose")));
    kernel.value = chosen;
    this.kernel.hidden = kernels.length < 2 && !chosen;

    for (const [key, field] of Object.entries(this.fields)) {
      field.ariaInvalid = `${key === refusal?.field}`;
      if (key === refusal?.field) field.setAttribute("aria-describedby", this.problem.id);
      else field.removeAttribute("aria-describedby");
    }
    const fillIn = (): void => {
      values.value = [...linesOf(values.value), ...suggested.slice(linesOf(values.value).length)].join("\n");
      values.focus();
      this.send();
    };
    const lacksSome = refusal?.field === "arguments" && suggested.length > linesOf(values.value).length;
    const message = refusal?.field ? prose(sentence(refusal.message)) : [];
    fill(this.problem, ...message, lacksSome && " ", lacksSome && button("Fill in sample values", fillIn));
    if (refusal?.field) this.element.open = true;
  }

  private send(): void {
    this.shown = this.read();
    this.changed(this.shown);
  }

  private labelled(key: Key, label: string): HTMLElement {
    return h("label", { "data-key": key }, h("small", {}, label), this.fields[key]);
  }
}
