/** Draws the core's document model. `Kind` in its reference/page.rs says what the cells are. */

import type { Field, PageLine } from "../core";
import { abbreviations, fieldBox } from "../inspector/field";
import { h } from "../ui/dom";
import { chunks, holding } from "./markup";
import { opcodeMap } from "./opcodes";

type Rows = string[][];

const each =
  (selector: Parameters<typeof h>[0]) =>
  (rows: Rows): HTMLElement[] =>
    rows.map(([cell]) => holding(selector, cell));

const DRAWERS: Partial<Record<PageLine["kind"], (rows: Rows) => HTMLElement | HTMLElement[]>> = {
  title: each("h1"),
  lead: each("p.lead"),
  heading: each("h2"),
  text: each("p"),
  warning: each("p.warning"),
  item: (rows) => h("ul.items", {}, ...each("li")(rows)),
  link: (rows) => h("ul.links", {}, ...each("li")(rows)),
  code: (rows) => h("pre", {}, rows.join("\n")),
  fact: facts,
  row: table,
  tab: tabs,
  hit: (rows) => h("ol.hits", {}, ...rows.map(hit)),
  syntax: (rows) => h("div.syntaxes", {}, ...rows.map(syntax)),
  bits: (rows) => rows.map(diagram),
  opcode: opcodeMap,
};

export function draw(lines: PageLine[]): HTMLElement[] {
  const blocks: [PageLine["kind"], Rows][] = [];
  for (const { kind, cells } of lines) {
    const last = blocks.at(-1);
    if (last?.[0] === kind) last[1].push(cells);
    // A table's head is its first row.
    else blocks.push([kind === "head" ? "row" : kind, [cells]]);
  }
  return blocks.flatMap(([kind, rows]) => DRAWERS[kind]?.(rows) ?? []);
}

function facts(rows: Rows): HTMLElement {
  return h("dl.facts", {}, ...rows.flatMap(([name, value]) => [holding("dt", name), holding("dd", value)]));
}

function table([head = [], ...rows]: Rows): HTMLElement {
  const row = (tag: "th" | "td", cells: string[]): HTMLElement =>
    h("tr", {}, ...cells.map((cell) => holding(tag, cell)));
  const body = h("tbody", {}, ...rows.map((cells) => row("td", cells)));
  // On a phone it may scroll sideways, which the keyboard must be able to do too.
  return h("div.table", { tabindex: 0 }, h("table", {}, h("thead", {}, row("th", head)), body));
}

function tabs(rows: Rows): HTMLElement {
  const items = rows.map(([state, link]) => {
    const item = holding("li", link);
    if (state) item.firstElementChild?.setAttribute("aria-current", "true");
    return item;
  });
  return h("ul.links.tabs", {}, ...items);
}

function hit([link, summary, remark]: string[]): HTMLElement {
  return h("li", {}, holding("div", link), holding("p", summary), holding("small", remark));
}

function syntax([processors, encoding, pattern, ...operands]: string[]): HTMLElement {
  const head = h("header", {}, holding("span", encoding), holding("small", processors));
  return h("section", {}, head, h("code.pattern", {}, pattern), facts(chunks(operands, 2)));
}

function diagram([processors, text, hex, source, ...cells]: string[]): HTMLElement {
  const words: Field[][] = [];
  let used = 0;
  for (const [role = "", name = "", value = "", bits = ""] of chunks(cells, 4)) {
    if (used % 32 === 0) words.push([]);
    words.at(-1)?.push({ role, name, value, bits, high: 32 * words.length - 1 - (used % 32) });
    used += bits.length;
  }
  // A bit that has no value shows its number.
  const digits = ({ bits, high }: Field): HTMLElement[] =>
    [...bits].map((digit, at) => (digit === "." ? h("i", {}, `${high - at}`) : h("span", {}, digit)));
  const drawn = words.map((word) =>
    h("div.word", {}, ...word.map((field) => fieldBox(field, digits(field)))),
  );
  // The frame gives it its address, which only the engine can make.
  const opener = h("a", { "data-source": source, "data-text": text }, "Open in the playground");
  return h(
    "figure",
    {},
    h(
      "figcaption",
      {},
      h("strong", {}, processors),
      h("code", {}, text),
      h("span", {}, hex),
      source && h("small", {}, opener),
    ),
    h("div.words", {}, ...drawn),
    abbreviations(words.flat()),
  );
}
