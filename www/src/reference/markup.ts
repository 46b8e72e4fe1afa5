import type { Inline, Prose } from "../core";
import { h } from "../ui/dom";

const LONG_NAME = 14;

/** An element that holds some running text. */
export function holding(selector: Parameters<typeof h>[0], prose: Prose): HTMLElement {
  return h(selector, {}, ...prose.map(inline));
}

function inline(part: Inline): HTMLElement | string {
  if (part.kind === "text") return part.text;
  if (part.kind === "link") return h("a", { href: `#/${part.route}` }, ...part.label.map(inline));
  // Where room is short, a long name may break after an underscore.
  const pieces = part.text.length < LONG_NAME ? [part.text] : part.text.split(/(?<=_)/);
  return h("code", {}, ...pieces.flatMap((piece) => [h("wbr"), piece]).slice(1));
}
