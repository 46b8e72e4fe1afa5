/** What the core says about the visible lines, drawn in the editor. */

import { type Extension, type Range, StateEffect, type StateEffectType, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Line, Span } from "../core";

/** The height of a line of text, and of one row of cells, in pixels. */
export interface Metrics {
  line: number;
  pitch: number;
}

export const showLines = StateEffect.define<{ lines: Line[]; metrics: Metrics }>();
export const lightSpan = StateEffect.define<Span | undefined>();

/** The height of a line's rows that do not fit beside it. */
export function roomUnder({ rowCount, below }: Line, metrics: Metrics): number {
  const height = rowCount * metrics.pitch - (below ? 0 : metrics.line);
  return height < 1 ? 0 : height;
}

/**
 * The room is the line's own border. A block widget after the line would not do: when the editor reads
 * back what a keyboard on the screen or an input method wrote, it loses the line break behind one.
 */
function room({ rowCount, below }: Line): Decoration {
  const height = `calc(${rowCount} * var(--pitch) - ${below ? 0 : 1} * var(--row))`;
  return Decoration.line({ attributes: { style: `border-bottom: ${height} solid transparent` } });
}

/** The editor takes any line of plain text for a sample of the usual height. */
const notPlain = Decoration.mark({ inclusive: true });

/** Decorations that follow the text through edits, until an effect brings new ones. */
function decorations<Value>(
  effectType: StateEffectType<Value>,
  renew: (old: DecorationSet, value: Value) => DecorationSet,
): Extension {
  return StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (old, { changes, effects }) =>
      effects.reduce(
        (set, effect) => (effect.is(effectType) ? renew(set, effect.value) : set),
        old.map(changes),
      ),
    provide: (field) => EditorView.decorations.from(field),
  });
}

const skipped = Decoration.line({ class: "skipped" });

/** One for each kind, so that the editor sees at a glance what has not changed. */
const tokenMarks = new Map<string, Decoration>();

export function tokenMark(kind: string): Decoration {
  const mark = tokenMarks.get(kind) ?? Decoration.mark({ class: `token-${kind}` });
  tokenMarks.set(kind, mark);
  return mark;
}

const tokens = decorations(showLines, (_old, { lines }) => {
  const ranges: Range<Decoration>[] = [];
  for (const line of lines) {
    if (line.skipped) ranges.push(skipped.range(line.from));
    for (const { from, to, kind } of line.tokens) {
      if (from < to) ranges.push(tokenMark(kind).range(from, to));
    }
  }
  return Decoration.set(ranges, true);
});

// Spacers outside the window stay, so that what has been scrolled past keeps its height.
const spacers = decorations(showLines, (old, { lines, metrics }) => {
  const add = lines.flatMap((line) => {
    if (roomUnder(line, metrics) === 0) return [];
    const { from, to } = line;
    return from < to ? [room(line).range(from), notPlain.range(from, to)] : room(line).range(from);
  });
  const [filterFrom, filterTo] = [lines[0]?.from, lines.at(-1)?.to];
  return old.update({ add, sort: true, filter: () => false, filterFrom, filterTo });
});

const lit = decorations(lightSpan, (_old, span) =>
  span && span.from < span.to
    ? Decoration.set(Decoration.mark({ class: "lit" }).range(span.from, span.to))
    : Decoration.none,
);

export const marks: Extension = [lit, tokens, spacers];
