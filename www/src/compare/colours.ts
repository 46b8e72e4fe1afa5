import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Checks } from "../checks/checks";
import { tokenMark } from "../editor/marks";
import { coalesce } from "../engine/coalesce";

/** More than a screen shows, unless its lines are enormous. */
const MOST_CHARACTERS = 100_000;

const show = StateEffect.define<DecorationSet>();

const tokens = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(show))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Colours the lines on the screen, in an editor whose text the core does not hold. */
export function colours(editor: EditorView, checks: Checks): { extension: Extension; refresh(): void } {
  const fetch = async (): Promise<void> => {
    const [{ doc }, { from: start, to: end }] = [editor.state, editor.viewport];
    if (start === end) return;
    const found = await checks.worker.call(
      "tokens",
      doc.sliceString(start, Math.min(end, start + MOST_CHARACTERS)),
    );
    const marks = found.map(({ from, to, kind }) => tokenMark(kind).range(start + from, start + to));
    if (editor.state.doc === doc) editor.dispatch({ effects: show.of(Decoration.set(marks)) });
  };
  // The checks report their own failures.
  const refresh = coalesce(fetch, () => {});
  const listener = EditorView.updateListener.of(
    (update) => (update.docChanged || update.viewportChanged) && refresh(),
  );
  return { extension: [tokens, listener], refresh };
}
