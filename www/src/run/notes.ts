import { button, h, prose, refill } from "../ui/dom";
import type { Note } from "./emulator";

const TITLES: Record<Note["kind"], string> = {
  fault: "Fault",
  warning: "Warning",
  approximate: "Approximate",
};

/** A list of faults or warnings. */
export class Notes {
  readonly element = h("div.notes", { tabindex: -1 });
  private drawn = "";

  /** Without `goTo` the places are left out. Its line counts from 0. */
  constructor(private readonly goTo?: (line: number) => void) {}

  show(notes: Note[]): void {
    const content = JSON.stringify(notes);
    if (content === this.drawn) return;
    this.drawn = content;
    refill(this.element, ...notes.map((note) => this.draw(note)));
  }

  private draw({ kind, line, place, message }: Note): HTMLElement {
    const { goTo } = this;
    const where =
      goTo &&
      (line === undefined ? h("span", {}, place) : button(place, () => goTo(line), { "data-focus": place }));
    return h(
      `p.${kind}`,
      {},
      h("strong", {}, TITLES[kind]),
      " ",
      where,
      where && place ? ": " : " ",
      h("span", {}, ...prose(message)),
    );
  }
}
