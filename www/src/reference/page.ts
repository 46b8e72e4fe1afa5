/** `#/reference`: a search field over whichever page or results the route names. */

import type { Block } from "../core";
import { isEmbedded } from "../embed";
import { coalesce } from "../engine/coalesce";
import { pageLink, replaceQuery, type Visit } from "../router/page";
import { button, count, h } from "../ui/dom";
import { messageOf } from "../ui/notices";
import { option, processorOptions } from "../ui/picker";
import { Frame, orNotFound, report, select } from "./frame";
import { searchKeys } from "./keys";

const FIRST_RESULTS = 50;
const SUGGESTIONS = 8;
const ALL_RESULTS = 10_000;
/** The parameters of a search, in the order in which the core takes them. */
const PARAMETERS = ["q", "processor", "format", "category", "type"] as const;
type Parameter = (typeof PARAMETERS)[number];

export async function show(visit: Visit): Promise<void> {
  const { engine } = visit;
  const [processors, choices] = await Promise.all([engine.call("processors"), engine.call("searchFilters")]);
  const { formats, categories, types } = choices;
  const reference = new Reference(visit, {
    processor: processorOptions(processors),
    format: formats.map(({ name }) => option(name, name)),
    category: categories.map(({ name, meaning }) => option(name, meaning)),
    type: types.map(({ name, meaning }) => option(name, `${name} · ${meaning}`)),
  });
  await reference.draw();
  if (visit.signal.aborted) return;
  // On a touch screen the focus would bring up the keyboard, and in a frame scroll the page around it.
  if (visit.path.length === 0 && !isEmbedded && matchMedia("(hover)").matches) reference.field.focus();
  // The first search builds the index, which is better done before anyone types.
  engine.call("search", "", "", "", "", "", 0).catch(() => {});
}

class Reference {
  readonly field = h("input", {
    type: "search",
    "aria-label": "Search the reference",
    "aria-keyshortcuts": "/",
    placeholder: "Search by name, words, opcode or hex  ( / )",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
  });
  private readonly status = h("p.unseen", { role: "status" });
  private readonly filters = new Map<Parameter, HTMLSelectElement>();
  private readonly frame: Frame;
  private path: string;
  private readonly redraw = coalesce(() => this.draw(), report);

  constructor(
    private readonly visit: Visit,
    options: Record<Exclude<Parameter, "q">, HTMLElement[]>,
  ) {
    const { path, signal } = visit;
    this.path = path.join("/");
    for (const [name, choices] of Object.entries(options) as [Parameter, HTMLElement[]][]) {
      const label = name.replace(/^./, (first) => first.toUpperCase());
      const all = [option("", `Any ${name}`), ...choices];
      this.filters.set(
        name,
        select(label, all, (value) => this.set(name, value)),
      );
    }
    this.field.value = this.get("q");
    this.field.addEventListener("input", () => this.set("q", this.field.value));
    const controls = h("div.controls", { role: "search" }, this.field, ...this.filters.values(), this.status);
    this.frame = new Frame(visit, controls);
    this.frame.article.addEventListener("click", (event) => this.switchTab(event));
    searchKeys(this.field, this.frame.article, () => this.update(), signal);
  }

  async draw(): Promise<void> {
    const { engine, signal } = this.visit;
    const [text = "", processor = "", format = "", category = "", type = ""] = PARAMETERS.map((name) =>
      this.get(name),
    );
    const isSearch = !this.path && Boolean(text.trim() || processor || format || category || type);
    const limit = this.visit.query.has("all") ? ALL_RESULTS : FIRST_RESULTS;
    const { blocks } = await orNotFound(
      isSearch
        ? engine.call("search", text, processor, format, category, type, limit)
        : engine.call("referencePage", this.path, processor).catch((error) => this.suggest(error, processor)),
    );
    if (signal.aborted) return;
    if (isSearch) this.showResults(blocks);
    else this.frame.show(blocks);
    for (const [name, filter] of this.filters) {
      filter.value = this.get(name);
      filter.classList.toggle("set", filter.value !== "");
      filter.hidden = this.path !== "" && name !== "processor";
    }
    // The chosen processor goes along to the next page.
    for (const link of this.visit.root.querySelectorAll<HTMLAnchorElement>("article a, .sections a")) {
      const [page = "", query] = link.hash.split("?");
      const isOpen = query === undefined || link.matches(".sections a");
      if (isOpen && /^#\/reference\b/.test(page))
        link.hash = processor ? `${page}?${new URLSearchParams({ processor })}` : page;
    }
  }

  /** Stands in for a page that does not exist, with what a search for its name finds. */
  private async suggest(error: unknown, processor: string): Promise<{ blocks: Block[] }> {
    const name = this.path.split("/").at(-1) ?? "";
    const { blocks } = await this.visit.engine.call("search", name, processor, "", "", "", SUGGESTIONS);
    const hits = blocks.filter(({ kind }) => kind !== "count");
    const sentences = [`${messageOf(error)}.`, hits.length > 0 ? "These come nearest:" : "Try a search."];
    return {
      blocks: [
        { kind: "title", content: [{ kind: "text", text: "Not found" }] },
        { kind: "paragraphs", content: sentences.map((text) => [{ kind: "text", text }]) },
        ...hits,
      ],
    };
  }

  private update(): Promise<void> {
    return this.draw().catch(report);
  }

  private showResults(blocks: Block[]): void {
    const { all = 0, shown = 0 } = blocks.find((block) => block.kind === "count")?.content ?? {};
    const showAll = async (): Promise<void> => {
      this.visit.query.set("all", "1");
      replaceQuery(this.visit.query);
      await this.update();
      this.frame.article.querySelectorAll<HTMLElement>(".hits div a")[shown]?.focus();
    };
    const advice =
      "Nothing matches. Try fewer words or filters, part of a mnemonic, or an opcode such as 0x1cb.";
    this.status.textContent = count(all, "result");
    this.frame.show(
      [
        { kind: "title", content: [{ kind: "text", text: all === 0 ? "No results" : count(all, "result") }] },
        ...blocks,
      ],
      ...(all === 0 ? [h("p", {}, advice)] : []),
      ...(shown < all ? [button("Show all", () => void showAll())] : []),
    );
  }

  private get(name: Parameter): string {
    return this.visit.query.get(name) ?? "";
  }

  private set(name: Parameter, value: string): void {
    const { query } = this.visit;
    if (value) query.set(name, value);
    else query.delete(name);
    // A search that starts on some page is a new step, from which Back returns to that page.
    if (name === "q" && this.path) {
      this.path = "";
      history.pushState(null, "", pageLink(["reference"]));
    }
    query.delete("all");
    replaceQuery(query);
    this.redraw();
  }

  /** A tab only chooses a processor, which should not scroll the page back to its top. */
  private switchTab(event: MouseEvent): void {
    const tab = (event.target as Element).closest<HTMLAnchorElement>(".tabs a");
    if (!tab || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.visit.query.set("processor", new URLSearchParams(tab.hash.split("?")[1]).get("processor") ?? "");
    replaceQuery(this.visit.query);
    const refocus = (): void =>
      this.frame.article.querySelector<HTMLElement>(".tabs [aria-current]")?.focus({ preventScroll: true });
    void this.update().then(refocus);
  }
}
