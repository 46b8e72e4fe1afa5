/** The figures of a function, beside those of one of its loops. */

import type { Figure, FigureSheet, Section, Shape } from "../checks/checks";
import { button, grouped, h } from "../ui/dom";
import { peakOf } from "./shape";

/** `sections` are the function, and then the loop if there is one. */
export function drawFigures(
  { code, mix, declared }: FigureSheet,
  shape: Shape,
  sections: Section[],
  goTo: (line: number) => void,
): HTMLElement {
  const columns = sections.map(({ depth }) => (depth > 0 ? "Loop" : "Function"));
  const peaks = sections.map((section, at) => {
    const { line, registers } = peakOf(shape, section);
    const title = "Go to the line with the most live vector registers";
    return h(
      "td",
      {},
      button(grouped(registers), () => goTo(line), { title, "data-focus": `peak ${at}` }),
    );
  });
  const group = (title: string, heads: string[], ...rows: HTMLElement[]): HTMLElement =>
    h(
      "tbody",
      {},
      h(
        "tr.titles",
        {},
        ...[title, heads[0] ?? "", heads[1] ?? ""].map((text) => h(text ? "th" : "td", {}, text)),
      ),
      ...rows,
    );
  return h(
    "table.figures",
    {},
    group(
      "Code",
      columns,
      ...code.map(row),
      h("tr", {}, h("th", { scope: "row" }, "Most live at once"), ...peaks),
    ),
    declared.length > 0 && group("Declared", [], ...declared.map(row)),
    group("Mix", columns, ...mix.map(row)),
  );
}

function row({ name, values }: Figure): HTMLElement {
  return h("tr", {}, h("th", { scope: "row" }, name), ...values.map((value) => h("td", {}, grouped(value))));
}
