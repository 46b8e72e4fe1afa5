import type { Brief } from "../core";
import { h, prose } from "../ui/dom";

/** A page's summary and a link to it, for the playground. */
export function brief({ summary, path }: Brief): ReturnType<typeof prose> {
  return [...prose(summary), " ", h("a", { href: `#/reference/${path}` }, "Reference →")];
}
