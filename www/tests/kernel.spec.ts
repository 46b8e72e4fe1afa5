import { LOOKS, PHONE, seriousFindings } from "./looks";
import { expect, linkTo, test } from "./page";

const NESTED = `.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
sum:
  v_mov_b32 v1, 0
  s_mov_b32 s0, 4
.Louter:
  s_mov_b32 s1, 8
.Linner:
  v_madak_f32 v1, v0, v1, 0x3f371759 ; größe
  s_sub_u32 s1, s1, 1
  s_cbranch_scc0 .Linner
  s_sub_u32 s0, s0, 1
  s_cbranch_scc0 .Louter
  v_cvt_f64_f32 v[34:35], v1
  v_add_f32 v2, v35, v0
  s_endpgm
.rodata
.amdhsa_kernel sum
  .amdhsa_next_free_vgpr 36
  .amdhsa_next_free_sgpr 8
  .amdhsa_group_segment_fixed_size 512
.end_amdhsa_kernel`;

test("a kernel shows its loops, branches, registers, literals and occupancy", async ({ app, page }) => {
  await app.open(linkTo(NESTED));
  await app.show("Kernel");
  const outline = page.getByRole("listbox", { name: "Functions and loops" });
  await expect(outline.getByRole("option")).toHaveText(["sum11", "loop .Louter6", "loop .Linner3"]);
  await expect(page.locator(".occupancy")).toContainText(
    "7 of 10 waves on a SIMD, limited by vector registers. 4 fewer VGPRs would give 8 waves.",
  );
  const figure = (name: string) => page.getByRole("row", { name }).getByRole("cell");
  await expect(figure("Bytes of LDS")).toHaveText(["512"]);
  await expect(page.locator(".live [title]")).toHaveText("2 2 2 2 2 2 2 2 3 2 0".split(" "));

  await outline.press("End");
  await expect(figure("scalar ALU")).toHaveText(["4", "1"]);
  await outline.press("Enter");
  await expect(app.editor).toBeFocused();
  const current = page.locator(".cm-activeLine");
  await expect(current).toContainText("v_madak_f32");
  await expect(page.locator(".arrows .goal.back")).toHaveCount(2);
  await page.getByTitle("To line 6").click();
  await expect(current).toHaveText("s_mov_b32 s1, 8");
  await expect(outline.getByRole("option", { selected: true })).toContainText(".Louter");

  await app.editor.getByText("v35").hover();
  await expect(app.editor.locator(".written")).toHaveText(["v[34:35]"]);
  await expect(app.editor.locator(".read")).toHaveText(["v35"]);
  await app.editor.getByText("0x3f371759").hover();
  await expect(page.locator(".cm-tooltip")).toHaveText("0x3f371759 is 0.7152 as f32.");

  // The cursor does what the pointer does, and all follows an edit.
  await page.keyboard.press("End");
  await page.keyboard.type("\nv_mov_b32 v3, s1");
  await expect(outline.getByRole("option").first()).toHaveText("sum12");
  await expect(page.locator(".at-cursor")).toContainText("s1 is written on 2 lines and read on 2.");
  await expect(page.getByTitle("To line 9")).toBeVisible();

  for (const { colorScheme, viewport } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    if (viewport === PHONE && colorScheme === "dark")
      await page.getByRole("button", { name: "waves" }).click();
    expect(await seriousFindings(page)).toEqual([]);
    expect(await page.evaluate(() => document.body.scrollWidth)).toBe(viewport.width);
  }
  await app.reload();
  await expect(page.getByRole("button", { name: "7 of 10 waves" })).toBeVisible();
});

test("of a large text, only what is on the screen is drawn", async ({ app, page }) => {
  const loops = Array.from(
    { length: 5000 },
    (_, at) => `.L${at}: s_sub_u32 s0, s0, 1\ns_cbranch_scc0 .L${at}\n`,
  );
  await app.open(
    linkTo(`f:\n${loops.join("")}ds_read_b32 v1, v0\nv_not_b32 v1, v1`, "source=gfx900 view=kernel"),
  );
  const outline = page.getByRole("listbox", { name: "Functions and loops" });
  await outline.press("End");
  await expect(outline.getByRole("option", { selected: true })).toContainText(".L4999");
  await expect(page.getByTitle("To line 10000")).toBeVisible();
  expect(await page.locator(".outline [role=option], .arrows i, .live [title]").count()).toBeLessThan(500);

  await app.editor.press("F8");
  await app.inspector.getByRole("button", { name: "add s_waitcnt" }).click();
  await expect(page.locator(".problems")).toBeHidden();
});
