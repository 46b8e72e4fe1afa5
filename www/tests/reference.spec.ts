import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { DESK, PHONE, seriousFindings } from "./looks";
import { expect, FMA, linkTo, test } from "./page";

const title = (page: Page) => page.locator("#page h1");
const hits = (page: Page) => page.locator(".hits div a");
const field = (page: Page) => page.getByRole("searchbox");

test("search follows the keyboard, and its query lives in the URL", async ({ app, page }) => {
  await app.open("./#/reference/s_endpgm");
  await page.keyboard.press("/");
  await page.keyboard.type("reciprocal");
  await expect(hits(page).first()).toHaveText("v_rcp_f32");
  await page.getByRole("combobox", { name: "Type" }).selectOption("f16");
  await expect(hits(page).first()).toHaveText("v_rcp_f16");
  await expect(page).toHaveURL(/#\/reference\?q=reciprocal&type=f16$/);

  await app.reload();
  await expect(field(page)).toHaveValue("reciprocal");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(title(page)).toHaveText("v_rsq_f16");
  await page.goBack();
  await expect(hits(page).first()).toHaveText("v_rcp_f16");
  await page.goBack();
  await expect(title(page)).toHaveText("s_endpgm");

  await field(page).fill("bf8c0f70");
  await page.keyboard.press("Enter");
  await expect(title(page)).toHaveText("s_waitcnt");
});

test("a long list can be shown whole, and a query stays text", async ({ app, page }) => {
  await app.open("./#/reference?format=DS");
  await expect(hits(page)).toHaveCount(50);
  await app.press("Show all");
  await expect(hits(page).nth(50)).toBeFocused();
  await field(page).fill("<img src=q> [zz](#/qq)");
  await expect(page.locator("#page img, #page a[href$='qq']")).toHaveCount(0);
  await app.open("./#/reference/%3Cb%3Eno");
  await expect(title(page)).toHaveText("Not found");
  await expect(page.locator("#page article p").first()).toHaveText('The reference has no page on "<b>no".');
});

test("a deep link opens an entry, whose example opens in the playground", async ({ app, page }) => {
  await app.open("./#/reference/v_add_u32");
  await expect(hits(page)).toHaveText(["v_add_co_u32", "v_add_nc_u32"]);
  await page.getByRole("combobox", { name: "Processor" }).selectOption("gfx803");
  await expect(title(page)).toHaveText("v_add_co_u32");

  await app.open("./#/reference/v_fma_f32?processor=gfx1030");
  await expect(page).toHaveTitle("v_fma_f32 · gfxasm");
  await expect(page.getByRole("row", { name: "GFX8, GFX9 and CDNA" })).toContainText("VOP3 0x1cb");
  await expect(page.locator("figure [data-name=op] .bits")).toHaveText("0101001011");
  await page.getByRole("link", { name: "Open in the playground" }).click();
  await expect(app.lines.first()).toHaveText("v_fma_f32 v0, v1, v2, v3");
  await expect(app.hex(1, "gfx1030")).toHaveText("d54b0000 040e0501");
});

test("the inspector and the hover help lead to the entry", async ({ app, page }) => {
  await app.open(linkTo("v_add_u32 v0, vcc, v1, v2", "source=gfx803"));
  await expect(app.inspector.locator(".summary")).toContainText("carry");
  await app.editor.getByText("v_add_u32").hover();
  await expect(page.locator(".hover-help a")).toHaveAttribute("href", "#/reference/v_add_co_u32");
  await app.inspector.getByRole("link", { name: "Reference" }).click();
  await expect(title(page)).toHaveText("v_add_co_u32");

  await app.open(linkTo(FMA));
  await expect(app.field("gfx900", "clamp").locator(".caption")).toHaveText("cl.");
  await expect(app.inspector.locator(".abbreviations")).toHaveText("cl. = clamp");
});

test("any two processors are compared, with an opcode map for each format", async ({ app, page }) => {
  await app.open("./#/differences");
  await page.getByRole("combobox", { name: "From" }).selectOption("gfx700");
  await page.getByRole("combobox", { name: "To" }).selectOption("gfx803");
  await expect(page).toHaveURL(/#\/differences\/gfx700\/gfx803$/);
  await expect(page.getByRole("row", { name: "VOP3 clamp" })).toHaveText("VOP3clampbit 11bit 15");
  await page.locator(".tabs").getByRole("link", { name: "VOP2" }).click();
  const place = page.locator(".opcodes li", { hasText: "v_add_f32" });
  await expect(place).toHaveText("0x01v_add_f32was 0x03");
  await expect(place).toHaveClass("moved");
  await app.press("Swap");
  await expect(place).toHaveText("0x03v_add_f32was 0x01");

  await app.open("./#/reference/formats/VOP2");
  await page.locator(".tabs").getByRole("link", { name: "GFX9" }).click();
  await expect(page.locator(".opcodes .renamed").first()).toContainText("v_add_co_u32");
});

test("the tables download as JSON", async ({ app, page }) => {
  await app.open("./#/reference");
  const [download] = await Promise.all([page.waitForEvent("download"), app.press("Download JSON tables")]);
  const tables = JSON.parse(readFileSync(await download.path(), "utf8"));
  expect([download.suggestedFilename(), tables.version]).toEqual(["gfxasm-tables.json", 1]);
  expect(tables.processors).toHaveLength(45);
});

for (const [colorScheme, viewport] of [
  ["light", DESK],
  ["dark", PHONE],
] as const) {
  test(`the pages fit and axe finds nothing serious: ${colorScheme}, ${viewport.width} px`, async ({
    app,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    for (const [route, heading] of [
      ["reference?q=popcount", /results/],
      ["reference/v_add_co_u32", "v_add_co_u32"],
      ["reference/formats/SMRD", "SMRD"],
      ["differences/gfx906/gfx908", "gfx906 to gfx908"],
      ["differences/gfx900/gfx1030/VOP2", "gfx900 to gfx1030"],
    ] as const) {
      await app.open(`./#/${route}`);
      await expect(title(page)).toHaveText(heading);
      expect(await seriousFindings(page)).toEqual([]);
      expect(await page.locator("#page").evaluate((frame) => frame.scrollWidth - frame.clientWidth)).toBe(0);
    }
  });
}

test("an unknown entry suggests the nearest", async ({ app, page }) => {
  await app.open("./#/reference/v_fmaa_f32");
  await expect(title(page)).toHaveText("Not found");
  await expect(field(page)).toBeVisible();
  await page.locator(".hits").getByRole("link", { name: "v_fma_f32", exact: true }).click();
  await expect(title(page)).toHaveText("v_fma_f32");
});

test("Back and the side bar keep the filter and the place", async ({ app, page }) => {
  await app.open("./#/reference/formats?processor=gfx900");
  await field(page).fill("f32");
  await app.press("Show all");
  const hit = page.locator(".hits div a").nth(80);
  await hit.click();
  await expect(page.locator(".hits")).toHaveCount(0);
  await page.goBack();
  await expect(hit).toBeInViewport();
  await page.locator(".sections").getByRole("link", { name: "Modifiers" }).click();
  await expect(title(page)).toHaveText("Modifiers");
  await expect(page.getByRole("combobox", { name: "Processor" })).toHaveValue("gfx900");
});

test("a pasted descriptor shows its fields, on each generation and after a reload", async ({ app, page }) => {
  await app.open("./#/reference/descriptors");
  await page.getByRole("link", { name: /image_ ?descriptor/ }).click();
  const [field, width] = [page.getByLabel("Paste its 8 dwords"), page.getByRole("row", { name: /^width/ })];
  await field.fill("12345600 c380007f 801fc03f <b>");
  await expect(page.getByRole("alert")).toContainText('"<b>" is not a dword');
  await field.fill("12345600 c380007f 801fc03f 90000fac 0 00400000 0 0");
  await expect(width).toContainText("256");
  await page.getByRole("link", { name: "GFX9", exact: true }).click();
  await expect(width).toContainText("dword 2, 13:064");
  await app.reload();
  await expect(width).toContainText("dword 2, 13:064");
  expect(await seriousFindings(page)).toEqual([]);
});
