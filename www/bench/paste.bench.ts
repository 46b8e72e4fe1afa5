import { readFileSync } from "node:fs";
import { expect, test } from "../tests/page";
import { record, runs, setting, source, timeKey } from "./samples";

/** Long enough for the draft to be saved. */
const AFTERMATH_MS = 1500;
const FRAMES = 300;
const PIXELS_PER_FRAME = 50;

for (let run = 1; run <= runs(); run++) {
  test(`paste ${run}`, async ({ app, page }) => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), source());
    await app.editor.press("ControlOrMeta+a");
    await page.waitForTimeout(AFTERMATH_MS);
    const tasks = await page.evaluateHandle(() => {
      // The browser reports no task shorter than this.
      const durations = [50];
      new PerformanceObserver((list) => {
        durations.push(...list.getEntries().map(({ duration }) => duration));
      }).observe({ type: "longtask" });
      return durations;
    });
    record("rows", await timeKey(page, "ControlOrMeta+v"));
    await page.waitForTimeout(AFTERMATH_MS);
    record("task", Math.max(...(await tasks.jsonValue())));
    const size = readFileSync(setting("CODE")).length.toLocaleString("en");
    await expect(app.head(setting("PROCESSOR"))).toContainText(`${size} B`);
  });
}

test("scroll", async ({ app, page }) => {
  await app.paste(source());
  const scroller = page.locator(".cm-scroller");
  await scroller.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await page.waitForTimeout(AFTERMATH_MS);
  const { frames, bare } = await scroller.evaluate(
    async (element, [count, pixels]) => {
      const [frames, bare]: [number[], number[]] = [[], []];
      const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);
      let before = await nextFrame();
      while (frames.length < count) {
        const now = await nextFrame();
        frames.push(now - before);
        before = now;
        // Highlighting comes with the rows, so an instruction without it has none yet.
        const { left, bottom } = element.getBoundingClientRect();
        const last = document.elementFromPoint(left + 100, bottom - 30)?.closest(".cm-line");
        bare.push(
          Number(!last || (/^\t[sv]_/.test(last.textContent) && !last.querySelector(".token-mnemonic"))),
        );
        element.scrollBy(0, pixels);
      }
      return { frames, bare };
    },
    [FRAMES, PIXELS_PER_FRAME] as const,
  );
  record("frames", ...frames);
  record("bare", ...bare);
});
