/** Text that the browser writes into the page by itself: keyboards on the screen, and input methods. */

import type { Page } from "@playwright/test";
import { LAYOUTS, TEXTS, typedInto } from "./composing";
import { expect, linkTo, test } from "./page";

/** Composes a text in steps, as an input method or a dead key does. */
async function compose(page: Page, text: string): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("Input.imeSetComposition", { text: "´", selectionStart: 1, selectionEnd: 1 });
  await session.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  await session.send("Input.insertText", { text });
  await session.detach();
}

for (const [layout, viewport] of Object.entries(LAYOUTS)) {
  test.describe(layout, () => {
    test.use({ viewport, hasTouch: true });

    for (const [way, type] of Object.entries({
      touch: (page: Page) => page.keyboard.type("1"),
      IME: (page: Page) => compose(page, "1"),
    })) {
      // Each text gets its own page, since a second tap this soon would count as a double tap.
      for (const lines of TEXTS) {
        test(`typing by ${way} after ${lines[1]} keeps the line breaks`, async ({ app, page }) => {
          await app.open(linkTo(lines.join("\n"), "source=gfx900 line=2"));
          await expect(app.lines).toHaveText(lines);
          await app.settled();
          // To the right of the text, and to the left of any column.
          await app.lines.nth(1).tap({ position: { x: 180, y: 10 } });
          await type(page);
          await app.settled();
          await page.keyboard.press("ArrowRight");
          await type(page);
          await expect(app.lines).toHaveText(typedInto(lines));
        });
      }
    }
  });
}
