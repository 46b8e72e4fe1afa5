/** An opcode map: the whole space at a glance, and then the names, eight to a row. */

import { h } from "../ui/dom";
import { chunks, holding } from "./markup";

const COLUMNS = 8;
const STATES = ["same", "renamed", "moved", "added", "vacated", "unused"];

export function opcodeMap(places: string[][]): HTMLElement[] {
  const legend = STATES.flatMap((state) => {
    const count = places.filter(([own]) => own === state).length;
    return count > 0 ? h("li", {}, h(`i.${state}`), `${count} ${state}`) : [];
  });
  const dots = places.map(([state, opcode, link]) =>
    h(`i.${state}`, { title: `${opcode} ${holding("span", link).textContent}` }),
  );
  const grid = h("ol.opcodes");
  let gapStart: string | undefined;
  for (const row of chunks(places, COLUMNS)) {
    if (row.some(([state]) => state !== "unused")) {
      gapStart = undefined;
      grid.append(...row.map(place));
      continue;
    }
    // Empty rows that follow each other become one.
    if (gapStart) grid.lastChild?.remove();
    gapStart ??= row[0]?.[1];
    grid.append(h("li.unused.gap", {}, h("small", {}, `${gapStart} to ${row.at(-1)?.[1]}: unused`)));
  }
  return [h("ul.legend", {}, ...legend), h("div.overview", { "aria-hidden": "true" }, ...dots), grid];
}

function place([state, opcode, link, remark]: string[]): HTMLElement {
  return h(`li.${state}`, {}, h("small", {}, opcode), holding("span", link), holding("small.remark", remark));
}
