/** Draws the core's document model. */

import type { Block, Diagram, DiagramField, Fact, Match, Prose, Tab, Table, Usage } from "../core";
import { abbreviations, fieldBox } from "../inspector/field";
import type { Visit } from "../router/page";
import { h } from "../ui/dom";
import { holding } from "./markup";
import { opcodeMap } from "./opcodes";
import { reading } from "./reading";
import { trial } from "./trial";

export function draw({ kind, content }: Block, visit: Visit): HTMLElement | HTMLElement[] {
  switch (kind) {
    case "title":
      return holding("h1", content);
    case "lead":
      return holding("p.lead", content);
    case "heading":
      return holding("h2", content);
    case "paragraphs":
      return each("p", content);
    case "warnings":
      return each("p.warning", content);
    case "items":
      return h("ul.items", {}, ...each("li", content));
    case "links":
      return h("ul.links", {}, ...each("li", content));
    case "code":
      return h("pre", {}, content.join("\n"));
    case "facts":
      return facts(content);
    case "table":
      return table(content);
    case "tabs":
      return h("ul.links.tabs", {}, ...content.map(tab));
    case "matches":
      return h("ol.hits", {}, ...content.map(match));
    case "usages":
      return h("div.syntaxes", {}, ...content.map(usage));
    case "diagrams":
      return content.map(diagram);
    case "opcodemap":
      return opcodeMap(content);
    case "trial":
      return trial(content, visit.engine);
    case "reading":
      return reading(content, visit.engine, visit.query, (block) => draw(block, visit));
    // The search makes its title of this.
    case "count":
      return [];
  }
}

function each(selector: Parameters<typeof h>[0], texts: Prose[]): HTMLElement[] {
  return texts.map((text) => holding(selector, text));
}

function facts(all: Fact[]): HTMLElement {
  return h("dl.facts", {}, ...all.flatMap(({ name, value }) => [holding("dt", name), holding("dd", value)]));
}

function table({ head, rows }: Table): HTMLElement {
  const row = (tag: "th" | "td", cells: Prose[]): HTMLElement => h("tr", {}, ...each(tag, cells));
  const body = h("tbody", {}, ...rows.map((cells) => row("td", cells)));
  // On a phone it may scroll sideways, which the keyboard must be able to do too.
  return h("div.table", { tabindex: 0 }, h("table", {}, h("thead", {}, row("th", head)), body));
}

function tab({ link, isCurrent }: Tab): HTMLElement {
  const item = holding("li", link);
  if (isCurrent) item.firstElementChild?.setAttribute("aria-current", "true");
  return item;
}

function match({ link, summary, remark }: Match): HTMLElement {
  return h("li", {}, holding("div", link), holding("p", summary), holding("small", remark));
}

function usage({ processors, encoding, pattern, operands }: Usage): HTMLElement {
  const head = h("header", {}, holding("span", encoding), h("small", {}, processors));
  return h("section", {}, head, h("code.pattern", {}, pattern), facts(operands));
}

function diagram({ processors, caption, code, words }: Diagram): HTMLElement {
  // A bit that has no value shows its number.
  const digits = ({ bits, high }: DiagramField): HTMLElement[] =>
    [...bits].map((digit, at) => (digit === "." ? h("i", {}, `${high - at}`) : h("span", {}, digit)));
  const drawn = words.map((word) =>
    h("div.word", {}, ...word.map((field) => fieldBox(field, digits(field)))),
  );
  // The frame gives it its address, which only the engine can make.
  const opener = h("a", { "data-source": code?.processor, "data-text": caption }, "Open in the playground");
  return h(
    "figure",
    {},
    h(
      "figcaption",
      {},
      h("strong", {}, processors),
      h("code", {}, caption),
      h("span", {}, code?.hex),
      code && h("small", {}, opener),
    ),
    h("div.words", {}, ...drawn),
    abbreviations(words.flat()),
  );
}
