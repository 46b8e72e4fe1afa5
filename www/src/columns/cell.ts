import type { Cell, Column, LineRow } from "../core";
import { h } from "../ui/dom";

/** In characters. */
const THREE_DWORDS = 26;

export function drawRow(row: LineRow, columns: Column[]): HTMLElement {
  return h(
    "div.row",
    { role: "row" },
    row.source !== undefined && h("div.expansion", { role: "rowheader", title: row.source }, row.source),
    ...row.cells.map((cell, index) => drawCell(cell, columns[index]?.target ?? "")),
  );
}

function drawCell(cell: Cell, target: string): HTMLElement {
  const isLong = cell.digits.join("").length >= THREE_DWORDS;
  return h(
    `div.cell.${cell.status}`,
    { role: "cell", title: cell.detail || undefined, "data-target": target },
    cell.offset !== undefined && h("span.offset", {}, cell.offset),
    h("span.format", {}, cell.format, cell.following > 0 && h("b", {}, ` +${cell.following}`)),
    cell.decoded.length > 0 && h("span.decoded", {}, ...marked(cell.decoded)),
    cell.digits.length > 0 && h(isLong ? "span.hex.long" : "span.hex", {}, ...marked(cell.digits)),
    cell.note && h(cell.warning ? "span.note.warning" : "span.note", {}, cell.note),
  );
}

function marked(runs: string[]): (Node | string)[] {
  return runs.map((run, index) => (index % 2 === 1 ? h("mark", {}, run) : run));
}
