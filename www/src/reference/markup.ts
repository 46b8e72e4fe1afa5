import { h, prose } from "../ui/dom";

const LONG_NAME = 14;

/** A cell of a page from the core: text, `code`, and [links](#/route) that stay within the site. */
function markup(cell = ""): ReturnType<typeof prose> {
  const parts = cell.split(/\[([^[\]]+)\]\((#[^)]*)\)/);
  return parts.flatMap((part, index) => {
    if (index % 3 === 1) return h("a", { href: parts[index + 1] }, ...prose(part));
    return index % 3 === 0 ? prose(part) : [];
  });
}

/** An element that holds one cell. */
export function holding(selector: Parameters<typeof h>[0], cell?: string): HTMLElement {
  const element = h(selector, {}, ...markup(cell));
  // Where room is short, a long name may break after an underscore.
  for (const code of element.querySelectorAll("code")) {
    if (code.textContent.length < LONG_NAME) continue;
    code.replaceChildren(
      ...code.textContent
        .split(/(?<=_)/)
        .flatMap((part) => [h("wbr"), part])
        .slice(1),
    );
  }
  return element;
}

/** The items in groups of `size`. */
export function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}
