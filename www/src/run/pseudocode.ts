import { fill, h } from "../ui/dom";
import type { Next } from "./emulator";

/** Fills an element with an instruction's pseudocode. A name that has a value is followed by it. */
export function drawPseudocode(element: HTMLElement, { pseudocode }: Next): void {
  const piece = ([text, value]: [string, string | undefined]): Node | string =>
    value === undefined ? text : h("span", {}, text, h("span.unseen", {}, " is "), h("var", {}, value));
  const lines = pseudocode.map((pieces) => h("div", {}, ...pieces.map(piece)));
  fill(element, ...lines, lines.length === 0 && h("small", {}, "It has no pseudocode that runs."));
}
