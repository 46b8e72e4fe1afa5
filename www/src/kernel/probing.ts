import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip } from "@codemirror/view";
import type { Checks, Probe, Use } from "../checks/checks";
import { coalesce } from "../engine/coalesce";
import { h, prose } from "../ui/dom";

const WRITTEN = Decoration.mark({ class: "written" });
const READ = Decoration.mark({ class: "read" });

const light = StateEffect.define<Use[]>();

const lit = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { effects, docChanged }) {
    const uses = effects.find((effect) => effect.is(light))?.value;
    if (!uses) return docChanged ? Decoration.none : old;
    const marks = uses.flatMap(({ from, to, writes }) =>
      from < to ? (writes ? WRITTEN : READ).range(from, to) : [],
    );
    return Decoration.set(marks, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Lights the writes and reads of the register under the pointer, or else of that at the cursor. */
export class Probing {
  private pointer: number | undefined;
  /** The checks report their own failures. */
  readonly refresh = coalesce(
    () => this.fetch(),
    () => {},
  );

  readonly extension: Extension = [
    lit,
    EditorView.updateListener.of(({ selectionSet, viewportChanged }) => {
      if (selectionSet) this.pointer = undefined;
      if (selectionSet || viewportChanged) this.refresh();
    }),
    EditorView.domEventObservers({
      mousemove: (event, editor) => {
        // Beyond the end of a line, the nearest position would be in its last operand.
        const isOnWord = event.target instanceof HTMLSpanElement && event.buttons === 0;
        this.point(isOnWord ? (editor.posAtCoords(event) ?? undefined) : undefined);
      },
      mouseleave: () => this.point(undefined),
    }),
    hoverTooltip(
      async (_editor, position) => {
        const probe = await this.checks.ask("probe", position, 0, 0).catch(() => undefined);
        if (!probe?.isLiteral) return null;
        const dom = h("div.hover-help", {}, ...prose(probe.text));
        return { pos: probe.from, end: probe.to, create: () => ({ dom }) };
      },
      { hideOnChange: true },
    ),
  ];

  constructor(
    private readonly editor: EditorView,
    private readonly checks: Checks,
    private readonly found: (probe: Probe | undefined) => void,
  ) {}

  private point(position: number | undefined): void {
    if (position === this.pointer) return;
    this.pointer = position;
    this.refresh();
  }

  private async fetch(): Promise<void> {
    const { editor, checks, pointer } = this;
    const { doc, selection } = editor.state;
    const [first, end] = [doc.lineAt(editor.viewport.from).number - 1, doc.lineAt(editor.viewport.to).number];
    const pointed = pointer === undefined ? undefined : await checks.ask("probe", pointer, first, end);
    const probe = pointed ?? (await checks.ask("probe", selection.main.head, first, end));
    const isLit = editor.state.field(lit, false)?.size;
    if (editor.state.doc === doc && (probe || isLit))
      editor.dispatch({ effects: light.of(probe?.uses ?? []) });
    this.found(probe);
  }
}
