/** GFX11, GFX12 and the generic targets, which have no column until they are wanted. */

import type { Locator, Page } from "@playwright/test";
import { DESK, PHONE } from "./looks";
import { dwordsOf, expect, FMA, fixture, linkTo, test } from "./page";

const USUAL = ["GFX6/7", "GFX8/9", "GFX10"];
const PAIR = "v_dual_mul_f32 v0, v2, v4 :: v_dual_add_f32 v1, v3, v5";

const families = (page: Page): Locator => page.locator(".head.column strong");

for (const viewport of [DESK, PHONE]) {
  test(`GFX11 and GFX12 are one click away at ${viewport.width} pixels`, async ({ app, page }) => {
    await page.setViewportSize(viewport);
    await app.paste(FMA);
    await app.press("+ GFX12");
    await expect(families(page)).toHaveText([...USUAL, "GFX12"]);
    await app.press("+ GFX11");
    await expect(families(page)).toHaveText([...USUAL, "GFX11", "GFX12"]);
    await expect(app.hex(1, "gfx1100")).toHaveText("d6130001 23c80501");
    await expect(page.getByRole("button", { name: "+ GFX" })).toHaveCount(0);
  });
}

test("a source for a later chip brings its own column, and takes it away again", async ({ app, page }) => {
  for (const [sample, family] of [
    ["clang-s-rdna3.gfx1100", "GFX11"],
    ["clang-s-rdna4.gfx1201", "GFX12"],
  ] as const) {
    await app.paste(fixture(`${sample}.txt`).toString());
    await expect(families(page)).toHaveText([...USUAL, family]);
    expect(await app.sourceDwords()).toEqual(dwordsOf(`${sample}.hex`));
  }
  await app.paste(FMA);
  await expect(families(page)).toHaveText(USUAL);
});

test("a link that names no columns shows the three that it showed in release 0.1.0", async ({
  app,
  page,
}) => {
  for (const [text, settings, last] of [
    ["s_endpgm", "", "gfx1030"],
    ["bf810000", "", "gfx1030"],
    ["s_and_saveexec_b32 s0, vcc_lo", "", "gfx1030"],
    [FMA, "source=gfx1010", "gfx1010"],
  ] as const) {
    await app.open(linkTo(text, settings));
    await expect(app.lines).toHaveText([text]);
    await expect(page.locator(".head.column .opens")).toHaveText(["gfx700", "gfx900", last]);
  }
});

test("a line that becomes several instructions says so", async ({ app }) => {
  await app.open(linkTo(`${PAIR}\ns_barrier`, "source=gfx1100 columns=gfx1030,gfx1100,gfx1200"));
  await expect(app.cells(1).locator(".format")).toHaveText(["VOP2 +1", "VOPD", "VOPD"]);
  await expect(app.hex(1, "gfx1030")).toHaveText("10000902 06020b03");
  await expect(app.cells(1, "gfx1030")).toContainText("as two instructions");
  await expect(app.cells(1, "gfx1030")).toHaveAttribute("title", /v_mul_f32.*\nv_add_f32/);
  await expect(app.hex(2, "gfx1200")).toHaveText("be804ec1 bf94ffff");
  await expect(app.field("gfx1100", "vdsty")).toContainText("v1");
});

test("three dwords are whole in five columns, and on a phone", async ({ app, page }) => {
  const columns = "columns=gfx700,gfx900,gfx1030,gfx1100,gfx1200";
  await app.open(linkTo("scratch_load_b32 v0, v1, off", `source=gfx1200 ${columns}`));
  for (const viewport of [DESK, PHONE]) {
    await page.setViewportSize(viewport);
    const overhang = (hex: Element): number =>
      hex.getBoundingClientRect().right - (hex.parentElement?.getBoundingClientRect().right ?? 0);
    await expect.poll(() => app.hex(1, "gfx1200").evaluate(overhang)).toBeLessThan(-5);
  }
});

test("a generic target can be the source's and a column's", async ({ app, page }) => {
  await app.paste("s_add_f32 s0, s1, s2");
  await app.pick("Processor of the source", "gfx12-generic");
  await app.pick("Processor of column 3", "gfx11-generic");
  await expect(app.hex(1, "gfx12-generic")).toHaveText("a0000201");
  await expect(app.cells(1, "gfx11-generic")).toHaveClass(/missing/);
  await app.reload();
  await expect(page.getByRole("combobox", { name: "Processor of the source" })).toHaveValue("gfx12-generic");
});

test("the reference leads from a new name to its entry, and on to the formats of a pair", async ({
  app,
  page,
}) => {
  const title = page.getByRole("main").getByRole("heading", { level: 1 });
  await app.open("./#/reference?q=buffer_load_b32");
  await page.getByRole("searchbox").press("Enter");
  await expect(title).toHaveText("buffer_load_dword");
  await page.getByRole("link", { name: "VBUFFER" }).first().click();
  await expect(title).toHaveText("VBUFFER");

  await app.open("./#/reference/v_fma_f32");
  await page.getByRole("link", { name: "VOP3+DPP8" }).first().click();
  await expect(title).toHaveText("VOP3+DPP8");

  await app.open("./#/reference/formats/VOPD");
  await page.getByRole("link", { name: "VOPDY" }).click();
  await page.getByRole("link", { name: "v_dual_and_b32" }).click();
  await expect(title).toHaveText("v_dual_and_b32");
});
