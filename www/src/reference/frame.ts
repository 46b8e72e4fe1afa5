/** What the reference and the differences share: a side bar, a bar of controls, and the page. */

import type { Block } from "../core";
import { Stopped } from "../engine/engine";
import { NotFound, type Visit } from "../router/page";
import { button, fill, h } from "../ui/dom";
import { attempt, messageOf, warn } from "../ui/notices";
import { save } from "../ui/save";
import { draw } from "./draw";

const SECTIONS = [
  ["", "Instructions"],
  ["/formats", "Formats"],
  ["/operands", "Operand codes"],
  ["/modifiers", "Modifiers"],
  ["/descriptors", "Descriptors"],
  ["/hazards", "Hazards"],
  ["/processors", "Processors"],
  ["/pseudocode", "Pseudocode"],
];

export class Frame {
  readonly article = h("article");
  private readonly outline = h("nav.outline", { "aria-label": "On this page" });
  private readonly links = SECTIONS.map(([path, label]) => h("a", { href: `#/reference${path}` }, label));

  constructor(
    private readonly visit: Visit,
    controls: HTMLElement,
  ) {
    const { root, engine } = visit;
    const download = button("Download JSON tables", () => {
      void attempt("The tables were not saved", async () =>
        save(await engine.call("tables"), "gfxasm-tables.json"),
      );
    });
    const sections = h("nav.sections", { "aria-label": "Reference" }, ...this.links);
    root.classList.add("reference");
    root.append(controls, this.article, h("aside", {}, sections, this.outline, download));
  }

  show(blocks: Block[], ...more: HTMLElement[]): void {
    fill(this.article, ...blocks.flatMap((block) => draw(block, this.visit)), ...more);
    document.title = `${this.article.querySelector("h1")?.textContent} · gfxasm`;
    const section = this.links.findLast(({ hash }) => location.hash.startsWith(hash.replace(/\?.*/, "")));
    for (const link of this.links) link.ariaCurrent = link === section ? "true" : null;
    const jumps = [...this.article.querySelectorAll<HTMLElement>(":scope > h2")].map((heading) =>
      button(heading.textContent, () => {
        heading.tabIndex = -1;
        heading.focus({ preventScroll: true });
        heading.scrollIntoView();
      }),
    );
    fill(this.outline, ...jumps);
    for (const link of this.article.querySelectorAll<HTMLAnchorElement>("a[data-source]")) {
      const { text, source = "" } = link.dataset;
      void attempt("The example has no link", async () => {
        const snapshot = { text: `${text}\n`, settings: { source }, line: 1 };
        link.href = await this.visit.engine.call("makeLink", location.href, snapshot);
      });
    }
  }
}

/** When the core refuses a page, it is because the route names nothing. */
export function orNotFound<Answer>(answer: Promise<Answer>): Promise<Answer> {
  return answer.catch((error) => {
    throw error instanceof Stopped ? error : new NotFound(messageOf(error));
  });
}

/** For a failure once the page is on show. */
export function report(error: unknown): void {
  warn(`The page was not updated: ${messageOf(error)}.`);
}

export function select(
  label: string,
  options: HTMLElement[],
  change: (value: string) => void,
): HTMLSelectElement {
  const element = h("select", { "aria-label": label }, ...options);
  element.addEventListener("change", () => change(element.value));
  return element;
}
