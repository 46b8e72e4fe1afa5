import { PHONE } from "./looks";
import { expect, linkTo, test } from "./page";

const NOWHERE = "./#/no%20such/<b>page";

test("an unknown route says so, in the heading and the title", async ({ app, page }) => {
  await app.open(NOWHERE);
  await expect(page.getByRole("main")).toContainText("There is no page called no such.");
  await expect(page).toHaveTitle("Not found · gfxasm");
  await expect(page.getByRole("heading", { name: "Not found" })).toBeFocused();
  await expect(app.editor).toBeHidden();
  await expect(page.getByRole("button", { name: "Share" })).toBeHidden();

  await app.reload();
  await page.getByRole("link", { name: "Go to the playground" }).click();
  await expect(app.hex(1).first()).toBeVisible();
  await expect(page).toHaveTitle(/^gfxasm/);
  await expect(page.getByRole("link", { name: "Playground" })).toHaveAttribute("aria-current", "page");
  expect(page.url()).not.toContain("#");
});

test("a visit to a page keeps the text, the settings, the scroll position and undo", async ({
  app,
  page,
}) => {
  await app.paste(Array.from({ length: 200 }, (_, index) => `s_movk_i32 s0, ${index}`).join("\n"));
  await app.pick("Processor of column 1", "gfx600");
  await app.editor.press("ControlOrMeta+End");
  const returns = [() => page.goBack(), () => page.getByRole("link", { name: "Playground" }).first().click()];
  for (const comeBack of returns) {
    await app.editor.pressSequentially("0");
    await page.getByRole("link", { name: "Course" }).click();
    await expect(app.editor).toBeHidden();
    await comeBack();
    await expect(app.editor).toBeFocused();
    await expect(app.hex(200, "gfx600")).toHaveText("b00007c6");
    await expect(app.hex(200, "gfx600")).toBeInViewport();
    await page.keyboard.press("ControlOrMeta+z");
    await expect(app.hex(200, "gfx600")).toHaveText("b00000c7");
  }
});

test("back and forward walk through pages and links", async ({ app, page }) => {
  for (const url of [linkTo("s_nop 1"), NOWHERE, linkTo("s_nop 2")]) await app.open(url);
  await expect(app.lines).toHaveText(["s_nop 2"]);
  await page.goBack();
  await expect(page).toHaveTitle(/Not found/);
  await page.goBack();
  await expect(app.lines).toHaveText(["s_nop 1"]);
  await page.goForward();
  await expect(app.editor).toBeHidden();
  await page.getByRole("link", { name: "Go to the playground" }).click();
  await expect(app.editor).toHaveText("s_nop 1");
  expect(page.url()).toContain(linkTo("s_nop 1").slice(2));
  await expect(app.notices).toBeEmpty();
});

test("on a phone, the masthead of every page fits on one line", async ({ app, page }) => {
  await page.setViewportSize(PHONE);
  for (const name of ["Reference", "Differences", "Course"]) {
    await page.getByRole("banner").getByRole("link", { name }).click();
    await app.settled();
    expect((await page.getByRole("banner").boundingBox())?.height, name).toBeLessThan(48);
  }
});
