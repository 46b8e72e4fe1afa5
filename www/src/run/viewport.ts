import { h } from "../ui/dom";
import type { Window } from "./emulator";

/** The most that a table shows, by its style. */
const SEEN_ROWS = 12;
const MARGIN_ROWS = 2;
/** Until the table has been measured. */
const FIRST_COLUMNS = 8;

/**
 * The scroller of a table, and which of its rows and columns are near the screen. It keeps its measures, since
 * asking for them in the middle of a step would lay out the page twice.
 */
export class Viewport {
  readonly window: Window = { first: 0, count: SEEN_ROWS + 2 * MARGIN_ROWS, margin: MARGIN_ROWS };
  columns = { first: 0, count: FIRST_COLUMNS };
  /** As large as the whole table. */
  readonly sheet = h("div");
  readonly element = h("div.values", {}, this.sheet);
  /** In pixels: a cell's size, the room for cells, and how far they are scrolled. */
  private cell = { width: 1, height: 1 };
  private room = { width: 0, height: 0 };
  private top = 0;

  /** `heads` is the table's first row. */
  constructor(
    private readonly heads: HTMLElement,
    private readonly rowsChanged: () => void,
    private readonly columnsChanged: () => void,
  ) {
    this.element.addEventListener("scroll", () => this.measure(), { passive: true });
    const observer = new ResizeObserver(() => this.measure());
    observer.observe(this.element);
    observer.observe(this.sheet);
  }

  toTop(): void {
    this.window.first = this.top = this.element.scrollTop = 0;
  }

  /** Brings a row to the middle, unless it is on the screen. */
  centre(row: number): void {
    const { cell, room, top } = this;
    if (row * cell.height >= top - 1 && (row + 1) * cell.height <= top + room.height + 1) return;
    this.element.scrollTop = (row - SEEN_ROWS / 2) * cell.height;
  }

  /** These scroll no more than they must. */
  revealRow(row: number): void {
    this.element.scrollTop = nearest(this.element.scrollTop, row, this.cell.height, this.room.height);
  }

  revealColumn(column: number): void {
    this.element.scrollLeft = nearest(this.element.scrollLeft, column, this.cell.width, this.room.width);
  }

  private measure(): void {
    const [corner, head] = [0, 1].map((at) => this.heads.children[at]?.getBoundingClientRect());
    if (!corner || !head?.width) return;
    const { clientWidth, clientHeight, scrollLeft, scrollTop } = this.element;
    this.cell = head;
    this.room = { width: clientWidth - corner.width, height: clientHeight - head.height };
    this.top = scrollTop;

    const columns = {
      first: Math.max(0, Math.floor(scrollLeft / head.width) - 1),
      count: Math.ceil(this.room.width / head.width) + 3,
    };
    if (columns.first !== this.columns.first || columns.count !== this.columns.count) {
      this.columns = columns;
      this.columnsChanged();
    }
    const first = Math.max(0, Math.round(scrollTop / head.height) - MARGIN_ROWS);
    if (first === this.window.first) return;
    this.window.first = first;
    this.rowsChanged();
  }
}

function nearest(scrolled: number, index: number, size: number, room: number): number {
  return Math.min(Math.max(scrolled, (index + 1) * size - room), index * size);
}
