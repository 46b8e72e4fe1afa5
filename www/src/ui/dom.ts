type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

/**
 * Makes an element, as in `h("span.cell.missing", { title }, text)`. Strings become text nodes,
 * which is what keeps the user's text from being read as markup.
 */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  selector: Tag | `${Tag}.${string}`,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag as Tag);
  if (classes.length > 0) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : `${value}`);
  }
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Like `fill`, but keyboard focus passes to the new element with the same `data-focus`. */
export function refill(element: Element, ...children: Child[]): void {
  const focused = document.activeElement;
  const key = element.contains(focused) && focused?.getAttribute("data-focus");
  fill(element, ...children);
  if (!key) return;
  const heir = element.querySelector<HTMLElement>(`[data-focus="${CSS.escape(key)}"]`);
  (heir ?? element.querySelector<HTMLElement>("[data-focus]"))?.focus({ preventScroll: true });
}

export function button(label: Child, action: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/** A message from the core, with what it puts between backticks set as code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? h("code", {}, part) : part));
}

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** A number with commas between its thousands. */
export const grouped: (number: number) => string = new Intl.NumberFormat("en").format;

export function count(number: number, noun: string): string {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}
