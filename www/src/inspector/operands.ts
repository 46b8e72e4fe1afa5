/** Operands that pack several values, opened up. */

import type { PackedOperand } from "../core";
import { h } from "../ui/dom";

const LANES_PER_STRIP = 32;
const LANE = 20;
const HEIGHT = 64;
const LABEL = 14;

export function drawOperand({ title, parts, lanes }: PackedOperand): HTMLElement {
  const entries = parts.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
  return h(
    "div.operand",
    {},
    h("h3", {}, title),
    entries.length > 0 && h("dl", {}, ...entries),
    lanes.length > 0 && drawLanes(lanes),
  );
}

/** The lanes read along the top, the lanes that read along the bottom, and a line for each read. */
function drawLanes(lanes: PackedOperand["lanes"]): HTMLElement {
  const x = (lane: number): number => (lane + 0.5) * LANE;
  const description = lanes.map((source, lane) => `lane ${lane} reads ${source ?? "nothing"}`).join(", ");
  const picture = svg("svg", {
    viewBox: `0 0 ${lanes.length * LANE} ${HEIGHT}`,
    role: "img",
    "aria-label": description,
  });
  picture.style.width = `${(lanes.length / LANES_PER_STRIP) * 38}rem`;
  lanes.forEach((source, lane) => {
    const read = svg("g", { class: source === undefined ? "idle" : "read" });
    read.append(
      svg("title", {}, `lane ${lane} reads ${source === undefined ? "nothing" : `lane ${source}`}`),
      svg("text", { x: x(lane), y: HEIGHT - 3 }, `${lane}`),
      source === undefined
        ? svg("text", { x: x(lane), y: HEIGHT - LABEL - 3 }, "×")
        : svg("line", { x1: x(source), y1: LABEL, x2: x(lane), y2: HEIGHT - LABEL }),
    );
    picture.append(svg("text", { x: x(lane), y: LABEL - 4 }, `${lane}`), read);
  });
  const legend = h(
    "div.legend",
    { "aria-hidden": "true" },
    h("span", {}, "from lane"),
    h("span", {}, "to lane"),
  );
  return h("div.lanes", { tabindex: 0, role: "group", "aria-label": "Lane diagram" }, legend, picture);
}

function svg(tag: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return element;
}
