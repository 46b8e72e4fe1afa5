/** A table of values that can be edited. Only the rows near the screen exist. */

import { fill, h, prose } from "../ui/dom";
import { messageOf } from "../ui/notices";
import type { Row, Table, Window } from "./emulator";
import { freshId, resize, sentence, setClass, setText } from "./parts";

/** More than the table's greatest height holds. */
const WINDOW_ROWS = 20;
const MARGIN_ROWS = 2;
/** The column of the rows' names. */
const HEAD = -1;
const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-8, 0],
  PageDown: [8, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

export interface ValuesListener {
  /** Other rows are wanted. */
  scrolled(): void;
  chooseColumn?(column: number): void;
  pressHead?(row: Row): void;
  /** What it throws is shown under the table. */
  edit?(row: Row, index: number, column: number, text: string): Promise<void>;
}

export class Values {
  readonly window: Window = { first: 0, count: WINDOW_ROWS };
  private readonly heads = h("tr", { role: "row", "aria-rowindex": 1 });
  private readonly body = h("tbody");
  private readonly grid: HTMLTableElement;
  /** As tall as all the rows. */
  private readonly sheet = h("div");
  private readonly scroller = h("div.values", {}, this.sheet);
  private readonly problem = h("p.refusal", { role: "alert" });
  readonly element = h("div", {}, this.scroller, this.problem);
  private table: Table = { heads: [], count: 0, first: 0, rows: [], lit: undefined };
  private cursor = { row: 0, column: 0 };
  private marked: Element | undefined;
  private field: HTMLInputElement | undefined;
  /** In characters. It only grows, so that the columns stay where they are from step to step. */
  private width = 0;

  constructor(
    label: string,
    private readonly corner: string,
    private readonly listener: ValuesListener,
  ) {
    const attributes = {
      role: "grid",
      tabindex: 0,
      "aria-label": label,
      "aria-readonly": `${!listener.edit}`,
    };
    this.grid = h("table", attributes, h("thead", {}, this.heads), this.body);
    this.sheet.append(this.grid);
    this.scroller.addEventListener("scroll", () => this.follow(), { passive: true });
    this.grid.addEventListener("keydown", (event) => event.target === this.grid && this.onKey(event));
    this.grid.addEventListener("click", (event) => this.onClick(event));
    this.grid.addEventListener("dblclick", () => this.cursor.column !== HEAD && this.startEdit());
  }

  /** `chosen` is a column to mark. */
  show(table: Table, chosen?: number): void {
    const { heads, count, first, rows } = table;
    if (first !== this.table.first) this.endEdit();
    this.table = table;
    this.width = Math.max(this.width, ...rows.flatMap(({ cells }) => cells.map((text) => text.length)));
    const name = Math.max(
      this.corner.length,
      ...rows.map((row) => row.name.length + this.tag(row).length + 2),
    );
    const sizes = { rows: count, first, columns: heads.length, width: Math.max(this.width, 3), name };
    for (const [key, value] of Object.entries(sizes)) this.sheet.style.setProperty(`--${key}`, `${value}`);
    this.grid.ariaRowCount = `${count + 1}`;

    resize(this.heads, heads.length + 1, () => h("th", { role: "columnheader" }));
    [this.corner, ...heads].forEach((text, index) => {
      const head = this.heads.children[index] as Element;
      setText(head, text);
      setClass(head, index - 1 === chosen ? "chosen" : "");
    });
    resize(this.body, rows.length, () => h("tr", { role: "row" }));
    rows.forEach((row, index) => {
      this.drawRow(this.body.children[index] as HTMLElement, row, first + index, chosen);
    });
    this.markCursor();
  }

  /** For other values, or the same in another format. */
  reset(toTop: boolean): void {
    this.width = 0;
    this.endEdit();
    if (!toTop) return;
    this.cursor = { row: 0, column: 0 };
    this.window.first = this.scroller.scrollTop = 0;
  }

  /** Scrolls only the table, and no more than it must. */
  reveal(row: number | undefined, column?: number): void {
    const { scroller, heads } = this;
    const head = column === undefined ? undefined : (heads.children[column + 1] as HTMLElement | undefined);
    if (head && column !== HEAD) {
      const covered = (heads.firstElementChild as HTMLElement).offsetWidth;
      const least = head.offsetLeft + head.offsetWidth - scroller.clientWidth;
      scroller.scrollLeft = Math.min(Math.max(scroller.scrollLeft, least), head.offsetLeft - covered);
    }
    if (row === undefined) return;
    const pitch = heads.getBoundingClientRect().height;
    const least = (row + 2) * pitch - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), row * pitch);
  }

  private tag(row: Row): string {
    return this.listener.chooseColumn ? `${row.isApproximate ? "≈ " : ""}${row.typeName}` : "";
  }

  private drawRow(element: HTMLElement, row: Row, index: number, chosen: number | undefined): void {
    const make = (at: number): Element =>
      at > 0 ? h("td", { role: "gridcell" }) : h("th", { role: "rowheader" }, h("b"), " ", h("small"));
    resize(element, row.cells.length + 1, make);
    element.ariaRowIndex = `${index + 2}`;
    const [head, ...cells] = element.children as Iterable<HTMLElement> as [HTMLElement, ...HTMLElement[]];
    setText(head.firstElementChild as Element, row.name);
    setText(head.lastElementChild as Element, this.tag(row));
    head.title = [row.remark, this.listener.pressHead && "Click for another format"]
      .filter(Boolean)
      .join(". ");
    cells.forEach((cell, column) => {
      if (this.field?.parentNode !== cell) setText(cell, row.cells[column] || "–");
      const state = row.changed[column] ? "changed" : row.active[column] === false ? "inactive" : "";
      const names = column === chosen ? `${state} chosen` : state;
      if (cell.className === names) return;
      cell.className = names;
      cell.ariaDescription = state || null;
    });
  }

  private follow(): void {
    const pitch = this.heads.getBoundingClientRect().height || 1;
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / pitch) - MARGIN_ROWS);
    if (first === this.window.first) return;
    this.window.first = first;
    this.listener.scrolled();
  }

  private markCursor(): void {
    const { row, column } = this.cursor;
    const cell = this.body.children[row - this.table.first]?.children[column + 1];
    if (cell === this.marked) return;
    this.marked?.removeAttribute("id");
    this.marked = cell;
    cell?.setAttribute("id", freshId());
    if (cell) this.grid.setAttribute("aria-activedescendant", cell.id);
    else this.grid.removeAttribute("aria-activedescendant");
  }

  private moveTo(row: number, column: number): void {
    const { count, heads } = this.table;
    this.cursor = {
      row: Math.max(0, Math.min(row, count - 1)),
      column: Math.max(this.listener.pressHead ? HEAD : 0, Math.min(column, heads.length - 1)),
    };
    this.markCursor();
    this.reveal(this.cursor.row, this.cursor.column);
    if (this.cursor.column !== HEAD) this.listener.chooseColumn?.(this.cursor.column);
  }

  private onClick({ target }: MouseEvent): void {
    const cell = (target as Element).closest<HTMLTableCellElement>("th, td");
    if (!cell || target === this.field) return;
    const line = cell.parentNode as HTMLTableRowElement;
    const row = line === this.heads ? this.cursor.row : this.table.first + line.sectionRowIndex;
    // A finger has no double click.
    const isAgain = cell === this.marked && !matchMedia("(hover)").matches;
    this.moveTo(row, cell.cellIndex - 1);
    if (line !== this.heads && (this.cursor.column === HEAD || isAgain)) this.startEdit();
  }

  private onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const move = MOVES[event.key];
    if (move) this.moveTo(this.cursor.row + move[0], this.cursor.column + move[1]);
    else if (event.key === "Enter" || event.key === "F2") this.startEdit();
    else if (/^[\w.-]$/.test(event.key) && this.cursor.column !== HEAD) this.startEdit(event.key);
    else return;
    event.preventDefault();
  }

  private startEdit(typed?: string): void {
    const { row: index, column } = this.cursor;
    const [row, { edit, pressHead }] = [this.table.rows[index - this.table.first], this.listener];
    if (row && column === HEAD) pressHead?.(row);
    const old = row?.cells[column];
    if (!row || old === undefined || !edit || !this.marked || this.field) return;
    const field = h("input", {
      "aria-label": `${row.name}, ${this.table.heads[column]}`,
      spellcheck: "false",
    });
    field.value = typed ?? old;
    const commit = async (): Promise<void> => {
      if (this.field !== field) return;
      try {
        if (field.value !== old) await edit(row, index, column, field.value);
        if (this.field === field) this.endEdit();
      } catch (error) {
        field.ariaInvalid = "true";
        fill(this.problem, ...prose(sentence(messageOf(error))));
      }
    };
    field.addEventListener("blur", () => (field.ariaInvalid ? this.endEdit() : void commit()));
    field.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") void commit();
      if (key === "Escape") this.endEdit();
    });
    this.field = field;
    fill(this.marked, field);
    field.focus({ preventScroll: true });
    if (typed === undefined) field.select();
  }

  private endEdit(): void {
    const { field } = this;
    if (!field) return;
    this.field = undefined;
    if (document.activeElement === field) this.grid.focus({ preventScroll: true });
    const cell = field.parentNode as HTMLTableCellElement | null;
    const row = this.table.rows[(cell?.parentNode as HTMLTableRowElement | null)?.sectionRowIndex ?? -1];
    // Not at once: the field may be in the middle of losing the focus.
    queueMicrotask(() => cell?.contains(field) && fill(cell, row?.cells[cell.cellIndex - 1] || "–"));
    fill(this.problem);
  }
}
