/** Small things that the parts of a run share. */

import { h } from "../ui/dom";
import type { Format } from "./emulator";

export const FORMATS: [label: string, format: Format][] = [
  ["Auto", "auto"],
  ["Hex", "hex"],
  ["Integer", "integer"],
  ["Float", "float"],
  ["Half", "half"],
];

let ids = 0;

/** The Run view and a reference entry can be in the document together. */
export function freshId(): string {
  return `run-${ids++}`;
}

/** Leaves a text alone that is already there, so that a step lays out only what it has changed. */
export function setText(element: Element, text: string): void {
  const { firstChild } = element;
  if (!(firstChild instanceof Text)) element.textContent = text;
  else if (firstChild.data !== text) firstChild.data = text;
}

export function setClass(element: Element, names: string): void {
  if (element.className !== names) element.className = names;
}

/** Gives an element so many children, keeping those that it has. */
export function resize(parent: Element, count: number, make: (index: number) => Element): void {
  while (parent.childElementCount > count) parent.lastElementChild?.remove();
  while (parent.childElementCount < count) parent.append(make(parent.childElementCount));
}

/** Radio buttons that look like one switch. */
export function switcher<Value>(
  label: string,
  options: [label: string, value: Value][],
  choose: (value: Value) => void,
): { element: HTMLElement; show(value: Value): void } {
  const name = freshId();
  const radios = options.map(([text, value], index) => {
    const input = h("input", { type: "radio", name, checked: index === 0 });
    input.addEventListener("change", () => choose(value));
    return { input, value, label: h("label", {}, input, text) };
  });
  return {
    element: h(
      "div.switcher",
      { role: "radiogroup", "aria-label": label },
      ...radios.map((one) => one.label),
    ),
    show: (shown) => {
      for (const { input, value } of radios) input.checked = value === shown;
    },
  };
}

/** Redraws a list's options only if they have changed, since that would close it. */
export function setOptions(select: HTMLSelectElement, labels: string[], chosen: number): void {
  resize(select, labels.length, (index) => h("option", { value: index }));
  labels.forEach((label, index) => {
    setText(select.children[index] as Element, label);
  });
  if (select.selectedIndex !== chosen) select.selectedIndex = chosen;
}

export function sentence(message: string): string {
  return `${message.replace(/^./, (first) => first.toUpperCase())}.`;
}
