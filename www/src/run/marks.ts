/** A run in the editor: the breakpoints in the gutter, and the current line. */

import { Compartment, type Extension, Prec, RangeSet, StateEffect, StateField } from "@codemirror/state";
import {
  type BlockInfo,
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  gutter,
  lineNumbers,
} from "@codemirror/view";

/** The line that a wave stands on. */
export interface Current {
  /** Counts from 0. */
  line: number;
  active: boolean[];
  hasFailed: boolean;
}

class Breakpoint extends GutterMarker {
  override elementClass = "breakpoint";
}

/** Takes the start of a line. */
const toggle = StateEffect.define<number>();
const setCurrent = StateEffect.define<Current | undefined>();

const breakpoints = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(old, { changes, effects, state, docChanged }) {
    if (!docChanged && !effects.some((effect) => effect.is(toggle))) return old;
    // An edit may have left one in the middle of a line, or two on the same.
    const starts = new Set(positions(old.map(changes)).map((at) => state.doc.lineAt(at).from));
    for (const effect of effects)
      if (effect.is(toggle) && !starts.delete(effect.value)) starts.add(effect.value);
    const ranges = [...starts].map((start) => new Breakpoint().range(start));
    return RangeSet.of(ranges, true);
  },
});

const current = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { effects, state, docChanged }) {
    const effect = effects.findLast((one) => one.is(setCurrent));
    if (!effect) return docChanged ? Decoration.none : old;
    const at: Current | undefined = effect.value;
    if (!at || at.line >= state.doc.lines) return Decoration.none;
    const attributes = { style: `--exec: ${strip(at.active)}`, "aria-current": "step" };
    const mark = Decoration.line({ class: at.hasFailed ? "current failed" : "current", attributes });
    return Decoration.set(mark.range(state.doc.line(at.line + 1).from));
  },
});

const domEventHandlers = {
  mousedown: (editor: EditorView, { from }: BlockInfo): boolean => {
    editor.dispatch({ effects: toggle.of(from) });
    return true;
  },
};

const visible = new Compartment();
const VISIBLE: Extension = [
  Prec.high(
    gutter({
      class: "breakpoints",
      markers: ({ state }) => state.field(breakpoints),
      renderEmptyElements: true,
      domEventHandlers,
    }),
  ),
  lineNumbers({ domEventHandlers }),
  EditorView.decorations.from(current),
];

/** Breakpoints are kept while they are hidden, for as long as the editor has the same text open. */
export function showMarks(editor: EditorView, isShown: boolean): void {
  const [content, wanted] = [visible.get(editor.state), isShown ? VISIBLE : []];
  if ((content === VISIBLE) === isShown) return;
  const effects = content
    ? visible.reconfigure(wanted)
    : StateEffect.appendConfig.of([breakpoints, current, visible.of(wanted)]);
  editor.dispatch({ effects });
}

/** At the cursor. Returns its line, counted from 1, and whether that now has one. */
export function toggleBreakpoint(editor: EditorView): [line: number, isSet: boolean] {
  const { from, number } = editor.state.doc.lineAt(editor.state.selection.main.head);
  editor.dispatch({ effects: toggle.of(from) });
  return [number, breakpointLines(editor).includes(number - 1)];
}

/** Counted from 0. */
export function breakpointLines({ state }: EditorView): Uint32Array {
  const starts = positions(state.field(breakpoints, false) ?? RangeSet.empty);
  return Uint32Array.from(starts, (start) => state.doc.lineAt(start).number - 1);
}

export function markCurrent(editor: EditorView, at: Current | undefined, scrolls: boolean): void {
  const effects: StateEffect<unknown>[] = [setCurrent.of(at)];
  const { doc } = editor.state;
  if (scrolls && at && at.line < doc.lines) {
    const { from } = doc.line(at.line + 1);
    const [{ top }, { scrollTop, scrollHeight, clientHeight }] = [editor.lineBlockAt(from), editor.scrollDOM];
    // In one jump to the middle, which shows what is to come and spares most steps a scroll.
    const isSeen = top >= scrollTop && top + 2 * editor.defaultLineHeight <= scrollTop + clientHeight;
    // An editor that shows all its lines would scroll the page around it.
    if (!isSeen && scrollHeight > clientHeight)
      effects.push(EditorView.scrollIntoView(from, { y: "center" }));
  }
  editor.dispatch({ effects });
}

function positions(set: RangeSet<GutterMarker>): number[] {
  const all = [];
  for (const cursor = set.iter(); cursor.value; cursor.next()) all.push(cursor.from);
  return all;
}

/** A gradient with a band for each run of lanes. */
function strip(active: boolean[]): string {
  const bands = active.flatMap((isActive, lane) =>
    isActive === active[lane + 1]
      ? []
      : `var(${isActive ? "--vector" : "--edge"}) 0 ${(100 * (lane + 1)) / active.length}%`,
  );
  return `linear-gradient(to right, ${bands.join()})`;
}
