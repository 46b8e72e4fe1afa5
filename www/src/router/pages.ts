import type { Page } from "./page";

/** The pages, by the first segment of their route. Their links are in index.html. */
export const pages = new Map<string, () => Promise<{ show: Page }>>([
  ["lessons", () => import("../lessons/page")],
  ["reference", () => import("../reference/page")],
  ["differences", () => import("../differences/page")],
]);
