/** What the assembler says of a snippet. Questions are marked by this, and the tests check claims by it. */

import type { Cell, Field, Snapshot, View } from "../core";
import type { Engine } from "../engine/engine";
import type { Snippet } from "./lesson";

type Assembler = Pick<Engine, "call">;

export const MOST_ROWS = 200;

/** The measure of what a column does not have. */
export const NONE = "none";

export function viewOf(engine: Assembler, { text, settings }: Snapshot): Promise<View> {
  return engine.call("viewSnippet", text, settings, { line: 0, skip: 0, rows: MOST_ROWS });
}

/** What the snippet's editor starts with. */
export async function contentOf(engine: Assembler, snippet: Snippet): Promise<Snapshot> {
  const { text, settings, line } = snippet;
  if (!snippet.hex) return { text, settings, line };
  const { lines } = await viewOf(engine, {
    text,
    settings: { source: settings.source, columns: [`${settings.source}`] },
    line,
  });
  const code = lines.flatMap(({ rows }) => rows.map(({ cells }) => cells[0]?.digits.join("")));
  return { text: code.join("\n"), settings: { ...settings, kind: "hex" }, line };
}

/** One measure of the selected line, for each column. docs/lessons.md lists the names. */
export async function measure(engine: Assembler, snapshot: Snapshot, name: string): Promise<string[]> {
  const line = snapshot.line - 1;
  const { lines } = await viewOf(engine, snapshot);
  const inspection = await engine.call("inspectSnippet", snapshot.text, snapshot.settings, line);
  const cells = lines[line]?.rows[0]?.cells ?? [];
  return cells.map((cell, column) => measureCell(name, cell, inspection?.encodings[column]?.words ?? []));
}

function measureCell(name: string, cell: Cell, words: Field[][]): string {
  if (name === "status") return cell.status;
  if (name === "fits") return yesOrNo(words.length > 0);
  if (name === "warns") return yesOrNo(cell.warning);
  if (words.length === 0) return NONE;
  if (name === "size") return `${4 * words.length}`;
  if (name === "format") return cell.format;
  if (name === "mnemonic") return cell.detail.split(/\s/)[0] ?? NONE;
  if (name === "changed") return yesOrNo(cell.digits.length > 1);

  const fieldName = name.replace(/^place:/, "");
  const field = words.flat().find((found) => found.name === fieldName);
  if (!field) return NONE;
  const { bits, high } = field;
  if (fieldName === name) return `${Number.parseInt(bits, 2)}`;
  return bits.length === 1 ? `${high}` : `${high}:${high - bits.length + 1}`;
}

function yesOrNo(isSo: boolean): string {
  return isSo ? "yes" : "no";
}
