import type { Frame, Page } from "@playwright/test";
import axe from "axe-core";

export async function seriousFindings(page: Page | Frame) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run());
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

export const DESK = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

/** Both themes at both widths. */
export const LOOKS = (["light", "dark"] as const).flatMap((colorScheme) =>
  [DESK, PHONE].map((viewport) => ({ colorScheme, viewport })),
);
