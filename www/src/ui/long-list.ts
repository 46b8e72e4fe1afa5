import { fill, h } from "./dom";

/** The window moves in steps of this many rows, and reaches at least as far beyond the screen. */
const MARGIN_ROWS = 10;

/** A list whose rows are each one line high. Only those near the screen exist. */
export class LongList {
  private readonly sheet = h("div", { role: "none" });
  readonly element = h("div.long-list", { tabindex: 0 }, this.sheet);
  private seen = "";

  /** `moved` hears that other rows are wanted. */
  constructor(moved: () => void) {
    const look = (): void => {
      const now = this.window().join();
      if (now === this.seen) return;
      this.seen = now;
      moved();
    };
    this.element.addEventListener("scroll", look, { passive: true });
    new ResizeObserver(look).observe(this.element);
  }

  set length(rows: number) {
    this.sheet.style.height = `calc(${rows} * var(--row))`;
  }

  window(): [first: number, count: number] {
    const [{ scrollTop, clientHeight }, height] = [this.element, this.rowHeight()];
    const first = Math.max(0, Math.floor(scrollTop / height / MARGIN_ROWS) - 1) * MARGIN_ROWS;
    return [first, Math.ceil(clientHeight / height) + 3 * MARGIN_ROWS];
  }

  show(first: number, rows: HTMLElement[]): void {
    this.sheet.style.paddingTop = `calc(${first} * var(--row))`;
    fill(this.sheet, ...rows);
  }

  scrollTo(row: number): void {
    this.element.scrollTop = row * this.rowHeight();
  }

  /** Brings a row near the top, unless it is on the screen. */
  reveal(row: number): void {
    const [{ scrollTop, clientHeight }, height] = [this.element, this.rowHeight()];
    if (row * height >= scrollTop && (row + 1) * height <= scrollTop + clientHeight) return;
    this.element.scrollTop = row * height - clientHeight / 4;
  }

  /** A list that is not in the document has no style. */
  private rowHeight(): number {
    return Number.parseFloat(getComputedStyle(this.element).lineHeight) || 1;
  }
}
