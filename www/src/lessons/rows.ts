import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { drawRow } from "../columns/cell";
import type { View } from "../core";
import { fill, h } from "../ui/dom";

const setRoom = StateEffect.define<DecorationSet>();

/** Tells each line, in `--room`, how tall its cells are. */
const room = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { changes, effects }) =>
    effects.find((effect) => effect.is(setRoom))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * A snippet's cells, kept level with its lines. Unlike in the playground, both may wrap, since a
 * lesson's point is often in a cell's note.
 */
export class Rows {
  readonly element = h("div.rows", { role: "table", "aria-label": "Encodings" });
  readonly extension: Extension = [
    room,
    EditorView.lineWrapping,
    EditorView.updateListener.of(({ geometryChanged }) => geometryChanged && this.followLines()),
  ];
  private readonly observer = new ResizeObserver(() => requestAnimationFrame(() => this.makeRoom()));
  /** The rows of each line. */
  private groups: HTMLElement[] = [];

  constructor(
    private readonly view: EditorView,
    private readonly choose: (position: number) => void,
  ) {}

  show({ lines, summary }: View): void {
    this.observer.disconnect();
    this.groups = lines.map(({ from, rows }) => {
      const group = h("div", { role: "rowgroup" }, ...rows.map((row) => drawRow(row, summary.columns)));
      group.addEventListener("click", () => getSelection()?.isCollapsed && this.choose(from));
      this.observer.observe(group);
      return group;
    });
    fill(this.element, ...this.groups.map((group) => h("div", {}, group)));
    this.followLines();
  }

  private makeRoom(): void {
    const { doc } = this.view.state;
    const marks = this.groups.slice(0, doc.lines).map(({ offsetHeight }, index) => {
      const attributes = { style: `--room: ${offsetHeight}px` };
      return Decoration.line({ attributes }).range(doc.line(index + 1).from);
    });
    this.view.dispatch({ effects: setRoom.of(Decoration.set(marks)) });
  }

  private followLines(): void {
    const { doc } = this.view.state;
    this.groups.slice(0, doc.lines).forEach(({ parentElement }, index) => {
      const { height } = this.view.lineBlockAt(doc.line(index + 1).from);
      parentElement?.style.setProperty("min-height", `${height}px`);
    });
  }
}
