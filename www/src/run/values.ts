/** A table of values that can be edited. Only the cells near the screen exist. */

import { fill, h, prose } from "../ui/dom";
import { messageOf } from "../ui/notices";
import type { Row, ValueTable } from "./emulator";
import { freshId, resize, sentence, setText } from "./parts";
import { Viewport } from "./viewport";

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
  private readonly heads = h("tr", { role: "row", "aria-rowindex": 1 });
  private readonly body = h("tbody");
  private readonly grid: HTMLTableElement;
  readonly viewport = new Viewport(
    this.heads,
    () => this.listener.scrolled(),
    () => this.show(this.table, this.chosen),
  );
  private readonly problem = h("p.refusal", { role: "alert" });
  readonly element = h("div", {}, this.viewport.element, this.problem);
  private table: ValueTable = { heads: [], count: 0, first: 0, rows: [], lit: undefined };
  private chosen: number | undefined;
  /** The columns that are drawn. */
  private left = 0;
  private right = 0;
  private cursor = { row: 0, column: 0 };
  private marked: Element | undefined;
  private field: HTMLInputElement | undefined;
  /** In characters. They only grow, so that the columns stay where they are from step to step. */
  private width = 0;
  private nameWidth = 0;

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
    this.viewport.sheet.append(this.grid);
    this.grid.addEventListener("keydown", (event) => event.target === this.grid && this.onKey(event));
    this.grid.addEventListener("click", (event) => this.onClick(event));
    this.grid.addEventListener("dblclick", () => this.cursor.column !== HEAD && this.startEdit());
  }

  /** `chosen` is a column to mark. */
  show(table: ValueTable, chosen?: number): void {
    const { heads, count, first, rows } = table;
    const { columns, sheet } = this.viewport;
    const left = Math.max(0, Math.min(columns.first, heads.length - columns.count));
    if (first !== this.table.first || left !== this.left) this.endEdit();
    this.rotate(first - this.table.first);
    Object.assign(this, { table, chosen, left, right: left + columns.count });
    this.width = Math.max(
      this.width,
      ...rows.flatMap(({ cells }) => cells.split("\t").map((text) => text.length)),
    );
    this.nameWidth = Math.max(
      this.nameWidth,
      ...rows.map((row) => row.name.length + this.tag(row).length + 2),
    );
    const [width, name] = [Math.max(this.width, 3), Math.max(this.nameWidth, this.corner.length)];
    const sizes = { rows: count, columns: heads.length, skipped: left, width, name };
    for (const [key, value] of Object.entries(sizes)) sheet.style.setProperty(`--${key}`, `${value}`);
    // Not by a variable: each cell would inherit it, and be styled again at each scroll.
    this.body.style.paddingTop = `calc(${first} * var(--line))`;
    this.grid.ariaRowCount = `${count + 1}`;
    this.grid.ariaColCount = `${heads.length + 1}`;

    const shown = heads.slice(left, this.right);
    resize(this.heads, shown.length + 1, () => h("th", { role: "columnheader" }));
    setText(this.heads.firstElementChild as Element, this.corner);
    shown.forEach((text, at) => {
      this.drawCell(this.heads.children[at + 1] as Element, left + at, text, "");
    });
    resize(this.body, rows.length, () => h("tr", { role: "row" }));
    rows.forEach((row, index) => {
      this.drawRow(this.body.children[index] as HTMLElement, row, first + index);
    });
    this.markCursor();
  }

  /** For other values, or the same in another format. */
  reset(toTop: boolean): void {
    this.width = this.nameWidth = 0;
    this.endEdit();
    if (!toTop) return;
    this.cursor = { row: 0, column: 0 };
    this.viewport.toTop();
  }

  /** Lets the rows that stay keep their elements. */
  private rotate(by: number): void {
    const rows = [...this.body.children];
    if (by === 0 || Math.abs(by) >= rows.length) return;
    if (by > 0) this.body.append(...rows.slice(0, by));
    else this.body.prepend(...rows.slice(by));
  }

  private tag(row: Row): string {
    return this.listener.chooseColumn ? `${row.isApproximate ? "≈ " : ""}${row.typeName}` : "";
  }

  private drawRow(element: HTMLElement, row: Row, index: number): void {
    const make = (at: number): Element =>
      at > 0 ? h("td", { role: "gridcell" }) : h("th", { role: "rowheader" }, h("b"), " ", h("small"));
    const texts = row.cells.split("\t").slice(this.left, this.right);
    resize(element, texts.length + 1, make);
    element.ariaRowIndex = `${index + 2}`;
    const [head, ...cells] = element.children as Iterable<HTMLElement> as [HTMLElement, ...HTMLElement[]];
    setText(head.firstElementChild as Element, row.name);
    setText(head.lastElementChild as Element, this.tag(row));
    head.title = [row.remark, this.listener.pressHead && "Click for another format"]
      .filter(Boolean)
      .join(". ");
    cells.forEach((cell, at) => {
      const column = this.left + at;
      const state = row.changed[column] === "1" ? "changed" : row.active[column] === "0" ? "inactive" : "";
      this.drawCell(cell, column, texts[at] || "–", state);
    });
  }

  private drawCell(cell: Element, column: number, text: string, state: string): void {
    if (this.field?.parentNode !== cell) setText(cell, text);
    if (cell.ariaColIndex !== `${column + 2}`) cell.ariaColIndex = `${column + 2}`;
    const names = column === this.chosen ? `${state} chosen` : state;
    if (cell.className === names) return;
    cell.className = names;
    cell.ariaDescription = state || null;
  }

  /** The column of a cell that is drawn. */
  private columnOf({ cellIndex }: HTMLTableCellElement): number {
    return cellIndex === 0 ? HEAD : this.left + cellIndex - 1;
  }

  private markCursor(): void {
    const { row, column } = this.cursor;
    const at = column === HEAD ? 0 : column < this.left ? -1 : column - this.left + 1;
    const cell = this.body.children[row - this.table.first]?.children[at];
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
    this.viewport.revealRow(this.cursor.row);
    if (this.cursor.column === HEAD) return;
    this.viewport.revealColumn(this.cursor.column);
    this.listener.chooseColumn?.(this.cursor.column);
  }

  private onClick({ target }: MouseEvent): void {
    const cell = (target as Element).closest<HTMLTableCellElement>("th, td");
    if (!cell || target === this.field) return;
    const line = cell.parentNode as HTMLTableRowElement;
    const row = line === this.heads ? this.cursor.row : this.table.first + line.sectionRowIndex;
    // A finger has no double click.
    const isAgain = cell === this.marked && !matchMedia("(hover)").matches;
    this.moveTo(row, this.columnOf(cell));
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
    const old = row?.cells.split("\t")[column];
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
    // Not at once: the field may be in the middle of losing the focus.
    queueMicrotask(() => {
      field.remove();
      this.show(this.table, this.chosen);
    });
    fill(this.problem);
  }
}
