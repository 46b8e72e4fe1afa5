/** The source's processor changes only when the user asks, or replaces the text. */

import { expect, linkTo, test } from "./page";

const LOAD = "s_load_dwordx2 s[0:1], s[4:5], 0x10";
const OLD_SHIFT = "v_lshl_b32 v0, v0, 2";

test("typing keeps the processor, also through a reload, and offers a better one", async ({ app, page }) => {
  await app.paste(LOAD);
  const source = app.sourceHead.nth(1);
  const detected = await source.innerText();
  await app.editor.pressSequentially(`\n${OLD_SHIFT}`);
  await expect(page.getByRole("button", { name: "Switch to gfx700" })).toBeVisible();
  await expect(source).toHaveText(detected);
  await expect(app.hex(1, "gfx700")).toHaveText("c0400504");
  await expect(app.head(detected)).toContainText("1 faulty line left out");
  await app.reload();
  await expect(source).toHaveText(detected);
  await app.press("Switch to gfx700");
  await expect(app.hex(1, "gfx700")).toHaveText("c0400510");
  await expect(page.locator(".offer")).toBeHidden();
});

test("a paste is detected afresh, and contradicts a chosen processor aloud", async ({ app, page }) => {
  await app.paste(LOAD);
  await app.editor.pressSequentially(" ");
  await app.paste(OLD_SHIFT);
  await expect(app.sourceHead.nth(1)).toHaveText("gfx700");
  await app.pick("Processor of the source", "gfx900");
  await app.paste(LOAD);
  await expect(page.locator(".offer")).toBeHidden();
  await app.paste(`${LOAD}\n${OLD_SHIFT}`);
  await expect(page.locator(".offer")).toContainText("This fits gfx700 better.");
  await expect(app.sourceHead.nth(1)).toHaveText("gfx900");
});

test("the wave picker shows the size that was chosen", async ({ app }) => {
  await app.open(linkTo(LOAD, "source=gfx900 wave=32"));
  await expect(app.sourceHead.nth(2)).toHaveText("wave32 where available");
});
