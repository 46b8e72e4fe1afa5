/** What the checks found near the screen. It follows the text through edits, until the next check. */

import type { EditorState, Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Findings, Problem, Shortfall } from "../../../web/pkg/emulator";
import type { Column, Line, Span, View } from "../core";
import { dated } from "../editor/dated";

interface Outcome extends Findings {
  failure?: string;
}

export const NO_FINDINGS: Outcome = { count: 0, problems: [], shortfalls: [] };

const { set, field } = dated<Outcome>();

export const findings: Extension = field;

/** Returns whether there is anything new to draw. */
export function showFindings(editor: EditorView, outcome: Outcome): boolean {
  const old = editor.state.field(field, false);
  const [before, after] = [old?.value ?? NO_FINDINGS, outcome].map((one) => JSON.stringify(one));
  const isSame = before === after && (old?.changes.empty || after === JSON.stringify(NO_FINDINGS));
  if (!isSame) editor.dispatch({ effects: set.of(outcome) });
  return !isSame;
}

export function warningsIn(state: EditorState, span: Span): Problem[] {
  const changes = state.field(field, false)?.changes;
  return within(state, span, ({ problems }) => problems).map(({ fix, ...problem }) => {
    if (!fix || !changes) return problem;
    const [from, to] = [changes.mapPos(fix.edit.from), changes.mapPos(fix.edit.to)];
    return { ...problem, fix: { ...fix, edit: { ...fix.edit, from, to } } };
  });
}

export function shortfallsIn(state: EditorState, span: Span): Shortfall[] {
  return within(state, span, ({ shortfalls }) => shortfalls);
}

/** The core's answer, with what the checks have to add. */
export function withFindings(state: EditorState, { summary, lines, problems }: View): View {
  const { count, failure } = state.field(field, false)?.value ?? NO_FINDINGS;
  const span = { from: lines[0]?.from ?? 0, to: lines.at(-1)?.to ?? 0 };
  const shortfalls = shortfallsIn(state, span);
  return {
    summary: {
      ...summary,
      warnings: summary.warnings + count,
      reason: failure ? `${summary.reason} Not checked: ${failure}` : summary.reason,
    },
    lines: lines.map((line) => marked(line, summary.columns, shortfalls)),
    problems: [...problems, ...warningsIn(state, span)],
  };
}

function marked(line: Line, columns: Column[], all: Shortfall[]): Line {
  const own = all.filter(({ from }) => from === line.from);
  if (own.length === 0) return line;
  const rows = line.rows.map((row) => {
    const cells = row.cells.map((cell, column) => {
      const there = own.filter((one) => one.row === row.index && one.target === columns[column]?.target);
      if (there.length === 0) return cell;
      // First, because a narrow cell cuts its note short.
      const note = [...new Set(there.map(({ note }) => note)), cell.note].filter(Boolean).join("; ");
      const detail = [cell.detail, ...there.map(({ detail }) => detail)].join("\n");
      return { ...cell, note, detail, warning: true };
    });
    return { ...row, cells };
  });
  return { ...line, rows };
}

/** Those that start in a span, at their present places. What an edit has touched may no longer hold. */
function within<Found extends Span>(
  state: EditorState,
  span: Span,
  list: (all: Findings) => Found[],
): Found[] {
  const known = state.field(field, false);
  if (!known) return [];
  const { changes, value } = known;
  return list(value).flatMap((found) => {
    const from = changes.mapPos(found.from, 1);
    if (from < span.from || from > span.to || changes.touchesRange(found.from, found.to)) return [];
    return { ...found, from, to: changes.mapPos(found.to, -1) };
  });
}
