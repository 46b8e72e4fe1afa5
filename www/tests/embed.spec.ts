import type { Page } from "@playwright/test";
import { type Host, test } from "./host";
import { LOOKS, seriousFindings } from "./looks";
import { App, expect, FMA, linkTo, retype } from "./page";

const frameTo = (url: string | URL, more = "") =>
  `<iframe title="gfxasm" src="${url}" width="100%" height="620" ${more}></iframe>`;

async function embed(page: Page, host: Host, code: string) {
  await page.goto(host.publishPage(code));
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("main")).toHaveAttribute("aria-busy", "false");
  return frame;
}

test("the offered code shows the same state in another site, where it can be edited", async ({
  page,
  host,
}) => {
  const app = new App(page);
  await app.open(host.publish("/gfxasm/"));
  await app.paste(`${FMA} ; "</iframe>`);
  await app.pick("Processor of column 1", "gfx600");
  await app.press("Embed", "Copy the code");
  await expect(app.notices).toContainText("Copied");

  const frame = await embed(page, host, await app.clipboard());
  const hex = frame.locator('.cell[data-target="gfx600"] .hex');
  await expect(hex).toHaveText("d2960001 23c80501");
  await expect(frame.getByRole("navigation")).toBeHidden();
  for (const { colorScheme, viewport } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    expect(await seriousFindings(page.frames()[1] ?? page)).toEqual([]);
  }

  await retype(frame.getByRole("textbox", { name: "Source" }), "s_nop 3");
  await expect(hex).toHaveText("bf800003");
  const opening = page.context().waitForEvent("page");
  await frame.getByRole("link", { name: "Open in gfxasm" }).click();
  await expect(new App(await opening).hex(1, "gfx600")).toHaveText("bf800003");
  await frame.getByRole("button", { name: "Reset" }).click();
  await expect(hex).toHaveText("d2960001 23c80501");
});

test("an embed on the site's own origin leaves drafts and history alone", async ({ page, host }) => {
  const app = new App(page);
  const site = host.publish("/gfxasm/");
  await app.open(site);
  await app.paste("s_nop 1");
  await page.goto(host.publishPage(frameTo(site)).replace("localhost", "127.0.0.1"));
  const state = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage, history.length]));
  const before = await state();
  expect(before).toContain("s_nop 1");

  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("textbox", { name: "Source" })).toContainText("s_endpgm");
  await retype(frame.getByRole("textbox", { name: "Source" }), "s_nop 2");
  await expect(frame.locator(".hex").first()).toHaveText("bf800002");
  await page.reload();
  await expect(frame.locator(".hex").first()).toBeVisible();
  expect(await state()).toBe(before);
});

test("a link and a lesson work in a frame where storage is blocked", async ({
  pageWithoutStorage: page,
  host,
}) => {
  const site = host.publish("/");
  const frame = await embed(page, host, frameTo(new URL(linkTo("s_nop 1"), site)));
  await retype(frame.getByRole("textbox", { name: "Source" }), "s_nop 2");
  await expect(frame.locator(".hex").first()).toHaveText("bf800002");
  await expect(frame.locator(".notice")).toHaveCount(0);

  const sandbox = 'sandbox="allow-scripts allow-same-origin allow-popups"';
  await embed(page, host, frameTo(`${site}#/lessons/anatomy`, sandbox));
  await frame.getByRole("radio", { name: "8" }).check();
  await frame.getByRole("button", { name: "Check" }).click();
  await expect(frame.locator(".verdict")).toHaveText("Right.");
  const opening = page.context().waitForEvent("page");
  await frame.getByRole("link", { name: "Open in the playground" }).first().click();
  await expect(new App(await opening).hex(1)).toHaveText("02060501");
});

test("a frame says what is wrong with its link or its sandbox", async ({ page, host }) => {
  const site = host.publish("/");
  const frame = await embed(page, host, frameTo(`${site}#v2.abcd`));
  await expect(frame.locator(".notice")).toContainText("newer gfxasm");
  await page.goto(host.publishPage(frameTo(site, 'sandbox="allow-scripts"')));
  await expect(frame.getByText("allow-same-origin")).toBeVisible();
});

test("a lesson's edits go along out of its frame", async ({ page, host }) => {
  const frame = await embed(page, host, frameTo(`${host.publish("/")}#/lessons/anatomy`));
  await frame.getByRole("textbox", { name: "Snippet" }).first().press("ControlOrMeta+a");
  await page.keyboard.insertText("s_nop 3 ; a&b #c");
  const opening = page.context().waitForEvent("page");
  await frame.getByRole("link", { name: "Open in gfxasm" }).click();
  await expect((await opening).getByRole("textbox", { name: "Snippet" }).first()).toHaveText(
    "s_nop 3 ; a&b #c",
  );
});

test("an exercise works in a frame, and its answer goes along out of it", async ({ page, host }) => {
  const frame = await embed(page, host, frameTo(`${host.publish("/")}#/exercises/scale-and-add`));
  await retype(frame.getByRole("textbox", { name: "Answer" }), "v_fma_f32 v3, v1, s0, v2");
  await frame.getByRole("button", { name: "Check" }).click();
  await expect(frame.locator(".outcome")).toContainText("Solved");
  await frame.getByRole("button", { name: "Step through case 1" }).click();
  await expect(frame.locator(".standing")).toContainText("Before line 1");
  const [tab] = await Promise.all([
    page.waitForEvent("popup"),
    frame.getByRole("link", { name: "Open in gfxasm" }).click(),
  ]);
  await expect(tab.locator(".outcome")).toContainText("Solved");
});
