import type { Snapshot } from "../core";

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
 * line is a comment that holds its title.
 */
export const examples: Example[] = Object.entries(files).map(([path, content]) => {
  const [, name = "", source] = /\d+-([\w-]+)(?:\.(\w+))?\.s$/.exec(path) ?? [];
  const [heading = "", ...lines] = content.trimEnd().split(/\r?\n/);
  const line = lines.findIndex((text) => text.endsWith(CURSOR_MARK)) + 1;
  const text = lines.join("\n").replace(CURSOR_MARK, "");
  return { name, title: heading.replace(/^; /, ""), text, settings: { source }, line };
});

export const firstExample: Snapshot & { name?: string } = examples[0] ?? { text: "", settings: {}, line: 1 };
