import type { Processor } from "../core";
import { h } from "./dom";

/**
 * A native select under a short label of our own, so that the options can be wordy. The value ""
 * comes back as undefined.
 */
export function picker(
  name: string,
  shown: string,
  options: HTMLElement[],
  value: string | undefined,
  pick: (value: string | undefined) => void,
): HTMLElement {
  const select = h("select", { "aria-label": name, "data-focus": name, title: name }, ...options);
  select.value = value ?? "";
  select.addEventListener("change", () => pick(select.value || undefined));
  return h("span.picker", {}, h("span.opens", { "aria-hidden": "true" }, shown), select);
}

export function option(value: string, label: string): HTMLElement {
  return h("option", { value }, label);
}

export function processorOptions(processors: Processor[]): HTMLElement[] {
  const families = [...new Set(processors.map(({ family }) => family))];
  return families.map((family) => {
    const members = processors.filter((processor) => processor.family === family);
    const options = members.map(({ name, description }) => option(name, `${name} · ${description}`));
    return h("optgroup", { label: family }, ...options);
  });
}
