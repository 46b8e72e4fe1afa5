import { expect, FMA, linkTo, test } from "./page";

test("the inspector follows the cursor, with named fields and what changed", async ({ app, page }) => {
  await app.paste(`s_endpgm\n${FMA}`);
  await expect(app.inspector.getByRole("heading")).toHaveText("s_endpgm");
  await page.keyboard.press("ArrowDown");
  await expect(app.inspector.getByRole("heading")).toHaveText("v_fma_f32");
  await expect(app.field("gfx700", "op").locator(".bits")).toHaveText("101001011");
  await expect(app.field("gfx900", "op").locator(".bits")).toHaveText("0111001011");
  await expect(app.field("gfx1030", "src1")).toContainText("s2");
  await expect(app.inspector.locator(".bit")).toHaveCount(3 * 64);
  await expect(app.inspector.locator(".sentences")).toContainText("0x1cb");
});

test("literal, SDWA, DPP and NSA words are drawn", async ({ app }) => {
  for (const [text, words] of [
    ["v_fma_f32 v0, v1, v2, 0x12345678", 3],
    ["v_mov_b32_sdwa v0, v1 src0_sel:BYTE_1", 2],
    ["v_mov_b32_dpp v0, v1 row_shl:1", 2],
    ["image_sample v[0:3], [v4, v9], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D", 3],
  ] as const) {
    await app.open(linkTo(text, "source=gfx1030 columns=gfx1030"));
    await expect(app.inspector.getByRole("heading").first()).toContainText(text.slice(0, 9));
    await expect(app.inspector.locator(".bit")).toHaveCount(32 * words);
  }
});

test("a token lights its bits, and the bits their token", async ({ app }) => {
  await app.paste(FMA);
  await expect(app.field("gfx900", "src1")).toContainText("s2");
  await app.editor.getByText("s2").hover();
  await expect(app.inspector.locator(".field.lit .caption")).toHaveText(["src1s2", "src1s2", "src1s2"]);
  await app.field("gfx700", "src2").hover();
  await expect(app.editor.locator(".lit")).toHaveText("1.0");
});

test("a click on a bit rewrites the line, and undo takes it back", async ({ app, page }) => {
  await app.paste(`${FMA} ; kept`);
  await expect(app.field("gfx900", "src1")).toContainText("s2");
  await app.field("gfx900", "vdst").locator(".bit").nth(6).click();
  await expect(app.lines).toHaveText(["v_fma_f32 v3, -v1, s2, 1.0 ; kept"]);
  await expect(app.field("gfx900", "vdst")).toContainText("v3");

  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Enter");
  await expect(app.hex(1, "gfx900")).toHaveText("d1cb0007 23c80501");
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.lines).toHaveText([`${FMA} ; kept`]);
});

test("a flip rewrites hex too", async ({ app }) => {
  await app.paste("06000501");
  await expect(app.field("gfx900", "src0")).toContainText("v1");
  await app.field("gfx900", "src0").locator(".bit").last().click();
  await expect(app.lines).toHaveText(["06000500"]);
});

test("packed operands are opened up", async ({ app }) => {
  for (const [text, part] of [
    ["s_waitcnt vmcnt(3)", /vmcnt.*3/],
    ["s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)", /HW_REG_MODE/],
    ["s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)", /GS_OP_EMIT/],
    ["tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]", /FLOAT/],
  ] as const) {
    await app.paste(text);
    await expect(app.inspector.locator(".operand dl").first()).toContainText(part);
  }
  const lanes = app.inspector.locator(".lanes svg").first();
  await app.paste("v_mov_b32_dpp v0, v1 row_shr:1");
  await expect(lanes).toHaveAccessibleName(/lane 0 reads nothing, lane 1 reads 0, lane 2 reads 1/);
  await app.paste("ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,2)");
  await expect(lanes).toHaveAccessibleName(/lane 0 reads 2, lane 1 reads 3, lane 2 reads 0/);
});
