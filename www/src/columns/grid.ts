import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Column, Line, Window } from "../core";
import type { Metrics } from "../editor/marks";
import { fill, h } from "../ui/dom";
import { drawRow } from "./cell";

/** The window moves in steps of this many rows, and reaches at least as far beyond the screen. */
const MARGIN_ROWS = 10;

/** The rows that are on the screen or near it, and their size. */
export interface Sight {
  window: Window;
  metrics: Metrics;
}

interface Drawn {
  element: HTMLElement;
  /** What the element shows. Rows that are unchanged after an edit or a scroll keep their element. */
  content: string;
  /** Where its line starts, kept up to date through edits. */
  position: number;
  index: number;
  below: boolean;
}

/**
 * The rows of cells. They live inside the editor's own scroller, so the browser scrolls both as one,
 * and only those near the screen exist.
 */
export class Grid {
  private readonly table = h("div", { role: "table", "aria-label": "Encodings" });
  private readonly band = h("div.band");
  private readonly ruler = h("div.ruler");
  private readonly rules = h("div.rules");
  readonly element = h("div.grid", {}, this.ruler, this.rules, this.band, this.table);
  private drawn: Drawn[] = [];
  private selectedRow = 0;

  readonly extension: Extension = [
    EditorView.updateListener.of((update) => {
      if (update.docChanged) {
        for (const row of this.drawn) row.position = update.changes.mapPos(row.position, 1);
      }
      if (update.geometryChanged || update.selectionSet) this.place();
    }),
    // The cursor must not scroll to a place that the cells cover.
    EditorView.scrollMargins.of(() => ({ right: this.element.offsetWidth })),
  ];

  constructor(
    private readonly view: EditorView,
    choose: (position: number, row: number) => void,
  ) {
    view.scrollDOM.append(this.element);
    this.table.addEventListener("click", ({ target }) => {
      const row = this.drawn.find(({ element }) => element.contains(target as Node));
      // A drag is someone selecting hex to copy it.
      const isDrag = !getSelection()?.isCollapsed && this.table.contains(getSelection()?.anchorNode ?? null);
      if (row && !isDrag) choose(row.position, row.index);
    });
  }

  sight(): Sight {
    const { scrollDOM, state } = this.view;
    const { width: line, height: pitch } = this.ruler.getBoundingClientRect();
    const step = MARGIN_ROWS * line;
    const top = Math.max(0, (Math.floor(scrollDOM.scrollTop / step) - 1) * step);
    const block = this.view.lineBlockAtHeight(top);
    const window = {
      line: state.doc.lineAt(block.from).number - 1,
      skip: Math.max(0, Math.floor((top - block.top) / pitch) - 1),
      rows: Math.ceil(scrollDOM.clientHeight / line) + 3 * MARGIN_ROWS,
    };
    return { window, metrics: { line, pitch } };
  }

  show(lines: Line[], columns: Column[]): void {
    if (this.rules.childElementCount !== columns.length) fill(this.rules, ...columns.map(() => h("div")));
    const spare = new Map<string, HTMLElement[]>();
    for (const { content, element } of this.drawn)
      spare.set(content, [...(spare.get(content) ?? []), element]);

    const targets = columns.map(({ target }) => target);
    this.drawn = lines.flatMap(({ from, rows, below }) =>
      rows.map((row) => {
        const content = JSON.stringify([row.source, row.cells, targets]);
        const element = spare.get(content)?.shift() ?? drawRow(row, columns);
        return { element, content, position: from, index: row.index, below };
      }),
    );

    for (const element of [...spare.values()].flat()) element.remove();
    let next = this.table.firstElementChild;
    for (const { element } of this.drawn) {
      if (element === next) next = next.nextElementSibling;
      else this.table.insertBefore(element, next);
    }
    this.place();
  }

  /** Marks one of the rows of the cursor's line. */
  select(row: number): void {
    this.selectedRow = row;
    this.place();
  }

  private place(): void {
    const { view } = this;
    const { doc, selection } = view.state;
    const topOf = (position: number): number => view.lineBlockAt(position).top + view.documentPadding.top;
    const current = doc.lineAt(selection.main.head).number;
    this.element.style.height = `${view.contentHeight}px`;
    this.band.style.top = `${topOf(selection.main.head)}px`;
    for (const { element, position, index, below } of this.drawn) {
      const line = doc.lineAt(position).number;
      const top = `calc(${topOf(position)}px + ${index} * var(--pitch) + ${Number(below)} * var(--row))`;
      // Most rows stay where they are, and are then left alone.
      if (element.style.top !== top) element.style.top = top;
      if (element.dataset.line !== `${line}`) element.dataset.line = `${line}`;
      element.classList.toggle("selected", line === current && index === this.selectedRow);
    }
  }
}
