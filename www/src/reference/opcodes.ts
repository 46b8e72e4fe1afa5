/** An opcode map: the whole space at a glance, and then the names, eight to a row. */

import type { OpcodePlace, OpcodeState } from "../core";
import { h } from "../ui/dom";
import { holding } from "./markup";

const COLUMNS = 8;
const STATES: OpcodeState[] = ["same", "renamed", "moved", "added", "vacated", "unused"];

const hex = (opcode: number): string => `0x${opcode.toString(16).padStart(2, "0")}`;

export function opcodeMap(places: OpcodePlace[]): HTMLElement[] {
  const legend = STATES.flatMap((state) => {
    const count = places.filter((place) => place.state === state).length;
    return count > 0 ? h("li", {}, h(`i.${state}`), `${count} ${state}`) : [];
  });
  const dots = places.map(({ state, opcode, link }) =>
    h(`i.${state}`, { title: `${hex(opcode)} ${holding("span", link).textContent}` }),
  );
  const grid = h("ol.opcodes");
  let gapStart: number | undefined;
  for (let start = 0; start < places.length; start += COLUMNS) {
    const row = places.slice(start, start + COLUMNS);
    if (row.some(({ state }) => state !== "unused")) {
      gapStart = undefined;
      grid.append(...row.map(place));
      continue;
    }
    // Empty rows that follow each other become one.
    if (gapStart !== undefined) grid.lastChild?.remove();
    gapStart ??= start;
    grid.append(
      h("li.unused.gap", {}, h("small", {}, `${hex(gapStart)} to ${hex(start + row.length - 1)}: unused`)),
    );
  }
  return [h("ul.legend", {}, ...legend), h("div.overview", { "aria-hidden": "true" }, ...dots), grid];
}

function place({ state, opcode, link, remark }: OpcodePlace): HTMLElement {
  return h(
    `li.${state}`,
    {},
    h("small", {}, hex(opcode)),
    holding("span", link),
    holding("small.remark", remark),
  );
}
