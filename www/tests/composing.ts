/** What the tests of typing share, in all browsers. */

export const LAYOUTS = {
  phone: { width: 390, height: 720 },
  "phone with a keyboard": { width: 390, height: 400 },
  "phone on its side": { width: 844, height: 390 },
  desk: { width: 1440, height: 900 },
};

/** The second line has one row, and then several, which need room under it in every layout. */
export const TEXTS = [
  ["s_nop 0", "v_mov_b32 v0, 16", "s_nop 2"],
  ["bf800000", "bf800001 bf800001", "bf800002"],
];

/** With a 1 at the end of the second line, and another at the start of the third. */
export function typedInto(lines: string[]): string[] {
  return lines.with(1, `${lines[1]}1`).with(2, `1${lines[2]}`);
}
