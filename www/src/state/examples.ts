import type { Inputs, Snapshot } from "../core";

export interface Example extends Snapshot {
  name: string;
  title: string;
}

/** Ends the line that an example opens on. */
const CURSOR_MARK = " ; <-";

/** An input of a run, which is not part of the text: `; --grid 256`. */
const INPUT = /^; --(grid|group|arg|set) (.*)/;

const files = import.meta.glob<string>("../../examples/*.s", {
  query: "?raw",
  import: "default",
  eager: true,
});

/**
 * A file is called ORDER-NAME.PROCESSOR.s, or ORDER-NAME.s to have the processor detected. Its first
 * line is a comment that holds its title, and the inputs of a run follow, if it runs.
 */
export const examples: Example[] = Object.entries(files).map(([path, content]) => {
  const [, name = "", source] = /\d+-([\w-]+)(?:\.(\w+))?\.s$/.exec(path) ?? [];
  const [heading = "", ...rest] = content.trimEnd().split(/\r?\n/);
  const lines = rest.filter((text) => !INPUT.test(text));
  const inputs = lines.length < rest.length ? inputsIn(rest) : undefined;
  const line = lines.findIndex((text) => text.endsWith(CURSOR_MARK)) + 1;
  const text = lines.join("\n").replace(CURSOR_MARK, "");
  return { name, title: heading.replace(/^; /, ""), text, settings: { source, inputs }, line };
});

function inputsIn(lines: string[]): Inputs {
  const all = (flag: string): string[] =>
    lines.map((text) => INPUT.exec(text)).flatMap((found) => (found?.[1] === flag ? (found[2] ?? "") : []));
  return { grid: all("grid")[0], group: all("group")[0], arguments: all("arg"), set: all("set") };
}

export const firstExample: Snapshot & { name?: string } = examples[0] ?? { text: "", settings: {}, line: 1 };
