/** What a key does. Most of these stop the clock and the worker, so that its wait for the rows lasts. */

import type { Page } from "@playwright/test";
import { type App, expect, FMA, linkTo, test } from "./page";
import { holdReplies } from "./worker";

async function stopAtEndOf(text: string, app: App, page: Page) {
  await page.clock.install();
  await page.goto("about:blank");
  await app.open(linkTo(text, "source=gfx900"));
  await app.editor.press("End");
  await expect(app.inspector.locator(".bit, .fix").first()).toBeVisible();
  await page.clock.pauseAt(Date.now() + 60_000);
  return holdReplies(page);
}

test("a key is drawn together with its rows", async ({ app, page }) => {
  const { release, rowsAreHeld } = await stopAtEndOf("s_nop 1", app, page);
  for (const [key, lines, hex] of [
    ["2", ["s_nop 12"], "bf80000c"],
    ["Backspace", ["s_nop 1"], "bf800001"],
    ["Enter", ["s_nop 1", ""], "bf800001"],
  ] as const) {
    const before = await app.lines.allTextContents();
    await page.keyboard.press(key);
    await rowsAreHeld();
    expect(await app.lines.allTextContents()).toEqual(before);
    await release();
    await expect(app.lines).toHaveText([...lines]);
    expect(await app.hex(1, "gfx900").textContent()).toBe(hex);
  }
});

test("a key waits no longer than a frame, or than the next thing the user does", async ({ app, page }) => {
  await stopAtEndOf("s_nop 1", app, page);
  await page.keyboard.type("2");
  await page.clock.runFor(16);
  await expect(app.lines).toHaveText(["s_nop 12"]);
  await page.keyboard.type("34");
  await expect(app.lines).toHaveText(["s_nop 123"]);
  await page.keyboard.insertText(" ; 漢");
  await expect(app.lines).toHaveText(["s_nop 1234 ; 漢"]);
  await page.keyboard.type("!");
  await page.mouse.click(0, 0);
  await expect(app.lines).toHaveText(["s_nop 1234 ; 漢!"]);
});

test("a waiting key outlasts a mark in the editor, and can be undone", async ({ app, page }) => {
  const { release, rowsAreHeld } = await stopAtEndOf("s_nop 1", app, page);
  await page.keyboard.type("2");
  await app.field("gfx900", "simm16").dispatchEvent("pointerenter");
  await expect(app.editor.locator(".lit")).toHaveText("1");
  await rowsAreHeld();
  await release();
  await expect(app.lines).toHaveText(["s_nop 12"]);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.lines).toHaveText(["s_nop 1"]);
});

test("a waiting key and a fix both reach the editor and the worker", async ({ app, page }) => {
  const { release, rowsAreHeld } = await stopAtEndOf("s_nopp 1", app, page);
  await page.keyboard.type("2");
  await app.inspector.locator(".fix").dispatchEvent("click");
  await expect(app.lines).toHaveText(["s_nop 12"]);
  // The first answer is about the text without the fix.
  for (let answer = 0; answer < 2; answer++) {
    await rowsAreHeld();
    await release();
  }
  await expect(app.hex(1, "gfx900")).toHaveText("bf80000c");
});

test("a waiting key survives a reload", async ({ app, page }) => {
  await stopAtEndOf("s_nop 1", app, page);
  await page.keyboard.type("2");
  await expect(app.lines).toHaveText(["s_nop 1"]);
  await page.reload();
  await page.clock.resume();
  await expect(app.lines).toHaveText(["s_nop 12"]);
});

test("a key that changes only the evidence leaves the pickers in place", async ({ app, page }) => {
  await app.paste("s_nop 0\ns_endpg");
  const [detected, picker] = [page.getByText("detected"), await app.sourceHead.first().elementHandle()];
  await expect(detected).toHaveAttribute("title", /The fewest instructions fail/);
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("m");
  await expect(detected).toHaveAttribute("title", /The instructions assemble/);
  expect(await picker?.evaluate(({ isConnected }) => isConnected)).toBe(true);
});

test("in a long text a key's own rows come first, and totals and branches follow", async ({ app, page }) => {
  await app.open(
    linkTo(`top: s_branch end\ns_nop 0\nend:\n${"s_nop 0\n".repeat(12_000)}`, "source=gfx900 line=2"),
  );
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await app.editor.press("End");
  await page.keyboard.insertText(`\n${FMA}`);
  await expect(app.hex(3, "gfx900")).toHaveText("d1cb0001 23c80501");
  await expect(app.hex(5, "gfx900")).toHaveText("bf800000");
  await expect(app.head("gfx900")).toContainText("48,008 B");

  await page.clock.resume();
  await app.settled();
  await expect(app.head("gfx900")).toContainText("48,016 B");
  await expect(app.hex(1, "gfx900")).toHaveText("bf820003");
  await page.keyboard.type("\ns_branch to");
  await expect(page.getByRole("option", { name: "top" })).toBeVisible();
  await page.keyboard.type("p");
  await expect(app.hex(4, "gfx900")).toHaveText("bf82fffb");
});
