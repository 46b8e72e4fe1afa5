import { fill, h } from "../ui/dom";
import type { Touched, TouchedRow } from "./emulator";

/** The banks or the cache lines that the next instruction touches, with a square for each dword. */
export class Footprint {
  readonly element = h("section.footprint", { hidden: true });
  private drawn = "";

  constructor(private readonly choose: (lane: number) => void) {}

  show(all: Touched[], chosen: number): void {
    const content = JSON.stringify([all, chosen]);
    if (content === this.drawn) return;
    this.drawn = content;
    this.element.hidden = all.length === 0;
    fill(this.element, ...all.flatMap((touched) => this.draw(touched, chosen)));
  }

  private draw({ isLds, summary, rows }: Touched, chosen: number): HTMLElement[] {
    const title = isLds ? "Banks of LDS" : "Cache lines";
    const drawn = rows.flatMap((row, at) => [
      h("small", {}, row.label !== rows[at - 1]?.label && row.label),
      this.drawRow(row, isLds ? "Bank" : "Dword", chosen),
    ]);
    return [
      h("header", {}, h("h2", {}, title), h("span", {}, summary)),
      h(
        isLds ? "div.dwords" : "div.dwords.lines",
        { role: "img", "aria-label": `${title}: ${summary}`, tabindex: 0 },
        ...drawn,
      ),
    ];
  }

  private drawRow({ cells, columns }: TouchedRow, unit: string, chosen: number): HTMLElement {
    const squares = cells.map(([column, lanes]) => {
      const title = `${unit} ${column}: lane${lanes.length > 1 ? "s" : ""} ${lanes.join(", ")}`;
      const square = h("i", { title, class: lanes.includes(chosen) && "chosen" });
      square.style.gridColumn = `${column + 1}`;
      square.addEventListener("click", () => this.choose(lanes[0] ?? 0));
      return square;
    });
    const row = h("div", {}, ...squares);
    row.style.setProperty("--columns", `${columns}`);
    return row;
  }
}
