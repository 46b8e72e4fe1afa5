import type { Snapshot } from "../core";
import { splitInputs } from "./inputs";

export interface Example extends Snapshot {
  name: string;
  title: string;
}

/** Ends the line that an example opens on. */
const CURSOR_MARK = " ; <-";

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
  const [lines, inputs] = splitInputs(rest);
  const line = lines.findIndex((text) => text.endsWith(CURSOR_MARK)) + 1;
  const text = lines.join("\n").replace(CURSOR_MARK, "");
  return { name, title: heading.replace(/^; /, ""), text, settings: { source, inputs }, line };
});

export const firstExample: Snapshot & { name?: string } = examples[0] ?? { text: "", settings: {}, line: 1 };
