import { expect, linkTo, test } from "./page";

test("an error is underlined, explained on hover, and fixed by one click", async ({ app, page }) => {
  await app.open(linkTo("; größe 😀\nv_addc_co_u32 v3, vcc, 0, v3, vcc", "source=gfx1010 wave=64"));
  const underline = page.locator(".cm-lintRange-error");
  await expect(underline).toHaveText("v_addc_co_u32");
  await underline.hover();
  await page.locator(".cm-tooltip").getByRole("button", { name: "v_add_co_ci_u32" }).click();
  await expect(app.lines.last()).toHaveText("v_add_co_ci_u32 v3, vcc, 0, v3, vcc");
  await expect(app.hex(2, "gfx1010")).toHaveText("50060680");
  await expect(underline).toHaveCount(0);
});

test("the keyboard finds an error far down and fixes it", async ({ app, page }) => {
  await app.paste(`${"s_nop 0\n".repeat(5000)}v_mov_b23 v0, v1`);
  await expect(page.getByRole("button", { name: "1 error" })).toBeVisible();
  await expect(page.locator(".first-error")).toContainText("v_mov_b23");
  await page.keyboard.press("F8");
  await expect(app.inspector).toContainText("v_mov_b32");
  await page.keyboard.press("ControlOrMeta+.");
  await expect(app.hex(5001, "gfx900")).toHaveText("7e000301");
  await expect(page.locator(".problems")).toBeHidden();
  await expect(page.locator(".first-error")).toBeHidden();
});

test("a warning is underlined in its own way, and its line is encoded", async ({ app, page }) => {
  await app.open(linkTo("v_ceil_f64 v[0:1], 0.1", "source=gfx900"));
  await expect(page.locator(".cm-lintRange-warning")).toHaveText("0.1");
  await expect(app.inspector.locator(".problem")).toContainText("warning");
  await expect(app.hex(1, "gfx900")).toHaveText("7e0030ff 3fb99999");
});
