/** The rows of a difference: a function's heading, a figure, a pair of instructions or a gap. */

import type { DifferenceRow } from "../checks/checks";
import { count, grouped, h } from "../ui/dom";

type Statement = [line: number, text: string] | undefined;

export function drawRow(row: DifferenceRow): HTMLElement {
  const item = { role: "listitem" };
  switch (row.kind) {
    case "function":
      return h(
        "div.function",
        item,
        h("code", { title: row.name }, row.name || "(no name)"),
        h("span", {}, row.summary),
      );
    case "figure": {
      const change = row.after - row.before;
      return h(
        "div.figure",
        item,
        h("span", {}, row.name),
        h("span", {}, grouped(row.before)),
        h("span", {}, "→"),
        h("span", {}, grouped(row.after)),
        h("strong", {}, `${change > 0 ? "+" : "−"}${grouped(Math.abs(change))}`),
      );
    }
    case "gap":
      return h("div.gap", item, count(row.count, "unchanged instruction"));
    case "instruction": {
      const isSame = row.change === "same";
      const sides = [side(isSame ? "span" : "del", row.before), side(isSame ? "span" : "ins", row.after)];
      return h(`div.pair.${row.change}`, item, ...sides);
    }
  }
}

function side(tag: "span" | "del" | "ins", statement: Statement): HTMLElement {
  if (!statement) return h("span.absent");
  const [line, text] = statement;
  return h(tag, { title: text }, h("small", {}, `${line + 1}`), h("code", {}, text));
}
