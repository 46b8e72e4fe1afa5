import { prefer, preferences } from "../state/preferences";
import { h } from "../ui/dom";
import { choice, menu } from "../ui/menu";

const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

const KEYS = [
  ["Ctrl Space", "Complete; Tab accepts"],
  ["F8", "Go to the next problem"],
  [`${MOD} .`, "Apply the line's fix"],
  [`F12, ${MOD} click`, "Go to a label"],
  [`${MOD} F`, "Find and replace"],
  ["Arrows, Enter", "Choose and flip a bit"],
  [`${MOD} Z`, "Undo, also a flip"],
  [`${MOD} Enter`, "In the Run view: run or stop"],
  ["F10, F7, F9", "Step, step back, breakpoint"],
];

const named = (...values: string[]): [string, string][] =>
  values.map((value) => [value, value.toLowerCase()]);

export function viewMenu(): HTMLElement {
  return menu("View", () => [
    choice("Theme", named("System", "Light", "Dark"), preferences.theme, (theme) => prefer({ theme })),
    choice("Text size", named("Normal", "Large", "Projector"), preferences.textSize, (textSize) =>
      prefer({ textSize }),
    ),
    h("h2", {}, "Keys"),
    h("dl.keys", {}, ...KEYS.flatMap(([keys, effect]) => [h("dt", {}, keys), h("dd", {}, effect)])),
  ]);
}
