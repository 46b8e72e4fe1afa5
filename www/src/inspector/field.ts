/** One named field of a bit diagram. */

import type { Field } from "../core";
import { h } from "../ui/dom";

const LETTERS_PER_BIT = 3;

export function fieldBox(field: Field, digits: HTMLElement[]): HTMLElement {
  const { name, value, role, high, bits } = field;
  const place = bits.length === 1 ? `bit ${high}` : `bits ${high}:${high - bits.length + 1}`;
  const element = h(
    `div.field.role-${role}`,
    { title: `${name}, ${place}${value && `: ${value}`}`, "data-name": name, "data-width": bits.length },
    h("div.bits", {}, ...digits),
    h("div.caption", {}, h("span", {}, caption(field).short), value && h("b", {}, value)),
  );
  element.style.setProperty("--width", `${bits.length}`);
  return element;
}

/** Spells out the names that their fields are too narrow for. */
export function abbreviations(fields: Field[]): HTMLElement | undefined {
  const cut = fields.filter(({ role }) => role !== "unused").map(caption);
  const keys = new Set(cut.flatMap(({ short, full }) => (short === full ? [] : `${short} = ${full}`)));
  return keys.size > 0 ? h("p.abbreviations", {}, ...[...keys].map((key) => h("span", {}, key))) : undefined;
}

function caption({ name, short, bits }: Field): { short: string; full: string } {
  if (short) return { short, full: name };
  // In a single bit, the letters after `src0_` say more than those before.
  const full = bits.length === 1 ? name.replace(/^[a-z]+\d_/, "") : name;
  const room = LETTERS_PER_BIT * bits.length;
  return { full, short: full.length <= room ? full : `${full.slice(0, 2 * bits.length).replace(/_$/, "")}.` };
}
