import { dwordsOf, expect, FMA, fixture, linkTo, test } from "./page";

test("the page opens on an example, encoded for three families", async ({ app, page }) => {
  await expect(page.locator(".head.column strong")).toHaveText(["GFX6/7", "GFX8/9", "GFX10"]);
  await expect(app.lines.first()).toHaveText("s_load_dwordx4 s[0:3], s[4:5], 0x10");
  await expect(app.hex(13)).toHaveText(["bf810000", "bf810000", "bf810000"]);
});

test("v_fma_f32 shows its three encodings, with the differing digits marked", async ({ app }) => {
  await app.paste(FMA);
  await expect(app.hex(1)).toHaveText(["d2960001 23c80501", "d1cb0001 23c80501", "d54b0001 23c80501"]);
  await expect(app.cells(1).locator(".format")).toHaveText(["VOP3", "VOP3", "VOP3"]);
  await expect(app.cells(1).locator("mark")).toHaveText(["296", "54"]);
});

test("clang's output gives LLVM's code, whole or as bare instructions", async ({ app }) => {
  const whole = fixture("clang-s.gfx906.txt").toString();
  const bare = whole.split("\n").filter((line) => /^(\t[a-z]|\.LBB)/.test(line));
  for (const text of [bare.join("\n"), whole]) {
    await app.paste(text);
    expect(await app.sourceDwords()).toEqual(dwordsOf("clang-s.gfx906.hex"));
  }
  await expect(app.head("gfx906")).toContainText("source");
});

test("the columns follow typing, and a bad line leaves the others", async ({ app, page }) => {
  await app.paste("s_nop 1");
  await page.keyboard.type("\nv_bogus v0\ns_endpgm");
  await expect(app.hex(3)).toHaveText(["bf810000", "bf810000", "bf810000"]);
  await expect(app.hex(1)).toHaveText(["bf800001", "bf800001", "bf800001"]);
  await expect(app.hex(2)).toHaveCount(0);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("v_bogus");
});

test("a cell is encoded, respelled, adapted or missing, and says which", async ({ app }) => {
  const text = "v_add_co_u32 v2, vcc, s0, v0\ns_load_dwordx4 s[0:3], s[4:5], 0x10\nv_pk_add_f16 v0, v1, v2";
  await app.open(linkTo(text, "source=gfx900"));
  await expect(app.hex(1)).toHaveText(["4a040000", "32040000", "d70f6a02 00020000"]);
  await expect(app.cells(1, "gfx900")).toHaveClass(/encoded/);
  await expect(app.cells(1, "gfx700")).toHaveClass(/respelled/);
  await expect(app.cells(1, "gfx700")).toContainText("v_add_i32");
  await expect(app.hex(2, "gfx700")).toHaveText("c0800504");
  await expect(app.cells(2, "gfx700")).toHaveClass(/adapted/);
  await expect(app.cells(2, "gfx700")).toContainText("dwords");
  await expect(app.cells(3, "gfx700")).toHaveClass(/missing/);
  await expect(app.cells(3, "gfx700")).toContainText("added in GFX9");
  await expect(app.head("gfx700")).toContainText("8 B · 1 line missing · 6 SGPRs · 3 VGPRs");
});

test("literal text is assembled as it stands, with a warning where it means something else", async ({
  app,
  page,
}) => {
  await app.open(linkTo("s_load_dwordx4 s[0:3], s[4:5], 0x10", "source=gfx900"));
  await page.getByLabel("Literal text").check();
  await expect(app.hex(1, "gfx700")).toHaveText("c0800510");
  await expect(app.cells(1, "gfx700").locator(".note.warning")).toBeVisible();
});

test("columns are changed, added and removed", async ({ app, page }) => {
  await app.paste(FMA);
  await app.press("Add a column");
  await app.pick("Processor of column 4", "gfx1010");
  await app.pick("Processor of column 1", "gfx803");
  await app.press("Remove column 3");
  await expect(page.locator(".head.column .opens")).toHaveText(["gfx803", "gfx900", "gfx1010"]);
  await expect(app.hex(1)).toHaveText(["d1cb0001 23c80501", "d1cb0001 23c80501", "d54b0001 23c80501"]);
});

test("encodings show as bytes, and with offsets", async ({ app, page }) => {
  await app.paste(`${FMA}\ns_endpgm`);
  await page.getByRole("checkbox", { name: "Bytes" }).check();
  await page.getByRole("checkbox", { name: "Offsets" }).check();
  await expect(app.hex(1, "gfx900")).toHaveText("01 00 cb d1 01 05 c8 23");
  await expect(app.cells(2, "gfx900").locator(".offset")).toHaveText("0008");
});

test("hex is decoded side by side, and a column becomes assembly", async ({ app, page }) => {
  await app.paste("06000501");
  await expect(app.cells(1).locator(".decoded")).toHaveText([/^v_add_f32/, /^v_subrev_f32/, /^v_add_f32/]);
  await app.press("Edit gfx900 as assembly");
  await expect(app.editor).toContainText("v_subrev_f32_e32 v0, v1, v2");
  await app.settled();
  expect(await app.sourceDwords()).toEqual(["06000501"]);
  await page.goBack();
  await expect(app.lines).toHaveText(["06000501"]);
});

test("hex rows stay aligned by offset where lengths differ", async ({ app }) => {
  // One dword of SMRD on GFX7, and the first of two of SMEM on GFX9.
  await app.open(linkTo("c0020002 00000010 bf810000", "columns=gfx700,gfx900"));
  await expect(app.cells(1, "gfx700")).toContainText([/s_load_dword/, /v_cndmask_b32/, /s_endpgm/]);
  await expect(app.cells(1, "gfx900")).toHaveClass([/encoded/, /empty/, /encoded/]);
  await expect(app.cells(1, "gfx900").last()).toContainText("s_endpgm");
});

test("at 200,000 lines only the visible rows exist, each level with its line", async ({ app, page }) => {
  await app.paste(Array.from({ length: 200_000 }, (_, index) => `s_mov_b32 s0, ${index + 1}`).join("\n"));
  await expect(app.head("gfx900")).toContainText("1,599,744 B");
  await page.keyboard.press("ControlOrMeta+End");
  await expect(app.hex(200_000, "gfx900")).toHaveText("be8000ff 00030d40");

  await page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight / 2));
  await expect(app.hex(100_008, "gfx900")).toHaveText("be8000ff 000186a8");
  const line = await app.lines.filter({ hasText: "s0, 100008" }).boundingBox();
  const cell = await app.cells(100_008, "gfx900").boundingBox();
  expect(cell?.y).toBeCloseTo(line?.y ?? Number.NaN, 0);
  expect(await page.locator(".row").count()).toBeLessThan(120);
});

test("two dwords and the totals are whole in up to eight columns", async ({ app, page }) => {
  const targets = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx908", "gfx90a", "gfx1010", "gfx1030"];
  for (const count of [4, 5, 8]) {
    await app.open(
      linkTo(`${FMA}\nv_pk_add_f16 v0, v1, v2`, `source=gfx900 columns=${targets.slice(0, count)}`),
    );
    await expect(app.hex(1)).toHaveCount(count);
    const cut = await page.locator(".grid .hex, .column .facts").evaluateAll((all) =>
      all
        .filter((one) => {
          const edge = one.parentElement?.getBoundingClientRect().right ?? 0;
          return one.getBoundingClientRect().right > edge - 6 || one.scrollWidth > one.clientWidth;
        })
        .map(({ textContent }) => textContent),
    );
    expect(cut).toEqual([]);
  }
});

test("a phone on its side has room for code, and scrolls to the bits", async ({ app, page }) => {
  for (const width of [667, 844]) {
    await page.setViewportSize({ width, height: 375 });
    expect((await page.locator(".cm-scroller").boundingBox())?.height).toBeGreaterThan(200);
    await app.inspector.locator(".bit").first().scrollIntoViewIfNeeded();
    await expect(app.inspector.locator(".bit").first()).toBeInViewport();
  }
});
