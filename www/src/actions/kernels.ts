/** The dialog that offers a file's targets and kernels. */

import type { ListedObject } from "../core";
import { button, count, fill, grouped, h } from "../ui/dom";
import { option } from "../ui/picker";

/** A library has thousands. */
const MOST_SHOWN = 100;

interface Entry {
  /** The place of its code object in the file. */
  index: number;
  target: string;
  /** None for a whole code object. */
  symbol: string | undefined;
  name: string;
  summary: string;
  /** What a search looks in. */
  key: string;
}

type Pick = (index: number, symbol: string | undefined) => void;

export function chooseKernel(file: string, objects: ListedObject[], pick: Pick): void {
  const entries = objects.flatMap(entriesOf);
  const targets = [...new Set(objects.map(({ target }) => target))];
  const search = h("input", {
    type: "search",
    "aria-label": "Search kernels",
    placeholder: "Search kernels",
  });
  const options = [option("", "All targets"), ...targets.map((target) => option(target, target))];
  const target = h("select", { "aria-label": "Target", hidden: targets.length < 2 }, ...options);
  const [list, tally] = [h("div.entries"), h("small", { role: "status" })];
  const dialog = h(
    "dialog.kernels",
    { "aria-label": `Kernels in ${file}` },
    h(
      "div.title",
      {},
      h("h2", {}, file),
      button("Close", () => dialog.close()),
    ),
    h("div.filters", {}, search, target),
    list,
    tally,
  );

  const draw = ({ index, target, symbol, name, summary }: Entry): HTMLElement => {
    const choose = (): void => {
      dialog.close();
      pick(index, symbol);
    };
    const item = button(h(symbol === undefined ? "strong" : "code", {}, name), choose, { title: name });
    item.append(h("small", {}, `${target} · ${summary}`));
    return item;
  };
  const refresh = (): void => {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = entries.filter(
      (entry) =>
        (!target.value || entry.target === target.value) && words.every((word) => entry.key.includes(word)),
    );
    fill(list, ...found.slice(0, MOST_SHOWN).map(draw));
    list.scrollTop = 0;
    const kernels = count(found.filter(({ symbol }) => symbol !== undefined).length, "kernel");
    const more = found.length > MOST_SHOWN ? `. Only the first ${grouped(MOST_SHOWN)} rows are shown.` : "";
    tally.textContent = found.length === 0 ? "No kernel matches." : kernels + more;
  };

  search.addEventListener("input", refresh);
  target.addEventListener("change", refresh);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("keydown", (event) => {
    const stops = [search, ...list.querySelectorAll("button")];
    const at = stops.indexOf(event.target as HTMLButtonElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (at < 0 || !(step || (at === 0 && event.key === "Enter"))) return;
    event.preventDefault();
    if (step) stops[at + step]?.focus();
    else stops[1]?.click();
  });
  refresh();
  document.querySelector("dialog.kernels")?.remove();
  document.body.append(dialog);
  dialog.showModal();
  search.focus();
}

function entriesOf({ target, kernels }: ListedObject, index: number): Entry[] {
  const [name, summary] = [`All of code object ${index + 1}`, count(kernels.length, "kernel")];
  return [
    { index, target, symbol: undefined, name, summary, key: target },
    ...kernels.map((kernel) => ({
      ...kernel,
      index,
      target,
      key: `${target} ${kernel.name} ${kernel.symbol}`.toLowerCase(),
    })),
  ];
}
