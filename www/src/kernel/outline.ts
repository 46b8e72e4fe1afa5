import type { Section } from "../checks/checks";
import { grouped, h } from "../ui/dom";
import { LongList } from "../ui/long-list";
import { titleOf } from "./shape";

/** Deeper loops are not indented further. */
const DEEPEST = 6;

/** The list of functions and loops. */
export class Outline {
  private readonly list = new LongList(() => this.draw());
  readonly element = this.list.element;
  private sections: Section[] = [];
  private selected = 0;

  constructor(
    private readonly choose: (index: number) => void,
    enter: () => void,
  ) {
    Object.assign(this.element, { role: "listbox", ariaLabel: "Functions and loops" });
    this.element.classList.add("outline");
    this.element.addEventListener("keydown", (event) => {
      const [{ selected }, last] = [this, this.sections.length - 1];
      const index = { ArrowUp: selected - 1, ArrowDown: selected + 1, Home: 0, End: last }[event.key];
      if (index === undefined && event.key !== "Enter") return;
      event.preventDefault();
      if (index === undefined) enter();
      else if (this.sections[index]) choose(index);
    });
  }

  show(sections: Section[], selected: number): void {
    if (sections === this.sections && selected === this.selected) return;
    this.sections = sections;
    this.list.length = sections.length;
    this.selected = selected;
    this.list.reveal(selected);
    this.draw();
  }

  private draw(): void {
    const [first, count] = this.list.window();
    const rows = this.sections
      .slice(first, first + count)
      .map((section, at) => this.row(section, first + at));
    this.list.show(first, rows);
    const active = rows[this.selected - first];
    if (active) this.element.setAttribute("aria-activedescendant", active.id);
    else this.element.removeAttribute("aria-activedescendant");
  }

  private row(section: Section, index: number): HTMLElement {
    const { first, last, depth, instructions } = section;
    const row = h(
      depth > 0 ? "div.loop" : "div.function",
      {
        role: "option",
        id: `section-${index}`,
        title: `${titleOf(section)}: lines ${first + 1} to ${last + 1}`,
        "aria-selected": `${index === this.selected}`,
        "aria-posinset": index + 1,
        "aria-setsize": this.sections.length,
      },
      h("code", {}, depth > 0 && section.name && h("small", {}, "loop "), titleOf(section)),
      h("small", {}, grouped(instructions)),
    );
    row.style.setProperty("--depth", `${Math.min(depth, DEEPEST)}`);
    row.addEventListener("click", () => this.choose(index));
    return row;
  }
}
