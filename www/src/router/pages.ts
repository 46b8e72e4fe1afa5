import type { Page } from "./page";

/** The pages, by the first segment of their route. Their links are in index.html. */
export const pages = new Map<string, () => Promise<{ show: Page }>>([
  ["course", () => import("../course/page")],
  ["exercises", () => import("../exercises/page")],
  ["lessons", () => import("../lessons/page")],
  ["reference", () => import("../reference/page")],
  ["differences", () => import("../differences/page")],
]);

/** The page whose link in the navigation stands for another too. */
export function sectionOf(name: string | undefined): string | undefined {
  return name === "lessons" || name === "exercises" ? "course" : name;
}
