import "../../styles/kernel/occupancy.css";
import type { FigureSheet } from "../checks/checks";
import { h } from "../ui/dom";

export function drawOccupancy({ waves, most, limits, advice }: FigureSheet): HTMLElement {
  const slots = Array.from({ length: most }, (_, slot) => h("i", { class: slot < waves && "taken" }));
  return h(
    "div.occupancy",
    {},
    h("h3", {}, "Occupancy"),
    h("div.slots", { "aria-hidden": "true" }, ...slots),
    h(
      "p",
      {},
      h("strong", {}, `${waves} of ${most} waves`),
      " on a SIMD",
      limits.length > 0 ? `, limited by ${limits.join(" and ")}.` : ".",
      advice && ` ${advice.replace(/^./, (first) => first.toUpperCase())}.`,
    ),
  );
}
