/** The inputs of a run, as examples and lessons write them among their code: `; --grid 256`. */

import type { Inputs } from "../core";

const INPUT = /^; --(grid|group|arg|set) (.*)/;

/** The other lines, and the inputs if there are any. */
export function splitInputs(lines: string[]): [code: string[], inputs: Inputs | undefined] {
  const all = (flag: string): string[] =>
    lines.map((text) => INPUT.exec(text)).flatMap((found) => (found?.[1] === flag ? (found[2] ?? "") : []));
  const code = lines.filter((text) => !INPUT.test(text));
  const inputs = {
    grid: all("grid").join(),
    group: all("group").join(),
    arguments: all("arg"),
    set: all("set"),
  };
  return [code, code.length < lines.length ? inputs : undefined];
}
