import { h, prose } from "../ui/dom";

/** A cell of a page from the core: text, `code`, and [links](#/route) that stay within the site. */
export function markup(cell = ""): ReturnType<typeof prose> {
  const parts = cell.split(/\[([^[\]]+)\]\((#[^)]*)\)/);
  return parts.flatMap((part, index) => {
    if (index % 3 === 1) return h("a", { href: parts[index + 1] }, ...prose(part));
    return index % 3 === 0 ? prose(part) : [];
  });
}

/** An element that holds one cell. */
export function holding(selector: Parameters<typeof h>[0], cell?: string): HTMLElement {
  return h(selector, {}, ...markup(cell));
}

/** The items in groups of `size`. */
export function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}
