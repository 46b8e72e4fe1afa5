import { button, fill, h } from "./dom";

const EDGE = 8;

/** A button that opens a panel. The panel is drawn afresh each time, so it is never out of date. */
export function menu(label: string, draw: (close: () => void) => Node[]): HTMLElement {
  const id = `${label.toLowerCase()}-menu`;
  const opener = h("button.opens", { type: "button", popovertarget: id }, label);
  const panel = h("div.menu", { id, popover: "auto", role: "group", "aria-label": label });
  panel.addEventListener("beforetoggle", (event) => {
    if ((event as ToggleEvent).newState !== "open") return;
    fill(panel, ...draw(() => panel.hidePopover()));
    const { bottom, right } = opener.getBoundingClientRect();
    panel.style.setProperty("--top", `${bottom + EDGE / 2}px`);
    panel.style.setProperty("--right", `${Math.max(EDGE, innerWidth - right)}px`);
  });
  const element = h("div", {}, opener, panel);
  element.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    panel.showPopover();
    // Tab leads to an example's Run button, and the arrows go on from there to the next example.
    const stops = "button:not(.plays), button:focus, input:checked";
    const items = [...panel.querySelectorAll<HTMLElement>(stops)];
    const at = items.indexOf(event.target as HTMLElement);
    items.at(at < 0 ? 0 : (at + step) % items.length)?.focus();
  });
  return element;
}

export function menuItem(label: string, aside: string, action: () => void): HTMLElement {
  const item = button(h("span", {}, label), action, { class: "item" });
  item.append(h("small", {}, aside));
  return item;
}

/** A row of radio buttons. */
export function choice<Value>(
  legend: string,
  options: [label: string, value: Value][],
  chosen: Value,
  choose: (value: Value) => void,
): HTMLElement {
  const radios = options.map(([label, value]) => {
    const input = h("input", { type: "radio", name: legend, checked: value === chosen });
    input.addEventListener("change", () => choose(value));
    return h("label", {}, input, label);
  });
  return h("fieldset.choice", {}, h("legend", {}, legend), ...radios);
}
