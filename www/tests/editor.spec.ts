import { expect, FMA, linkTo, test } from "./page";

test("tokens are highlighted, also after non-ASCII text", async ({ app }) => {
  await app.paste(`/* 😀 */ ${FMA} ; größe`);
  await expect(app.editor.locator(".token-comment").last()).toHaveText("; größe");
  await expect(app.editor.locator(".token-mnemonic")).toHaveText("v_fma_f32");
  await expect(app.editor.locator(".token-vector")).toHaveText(["v1", "v1"]);
  await expect(app.editor.locator(".token-scalar")).toHaveText("s2");
});

test("mnemonics, registers and modifiers complete for the target", async ({ app, page }) => {
  await app.open(linkTo("", "source=gfx1030"));
  const offered = page.locator(".cm-completionLabel");
  for (const [typed, completed] of [
    ["s_waitcnt_vsc", "s_waitcnt_vscnt"],
    [" null, 0\ns_mov_b32 exec_l", "exec_lo"],
    [", 0\nglobal_load_dword v0, v[0:1], off dl", "dlc"],
  ] as const) {
    await app.editor.pressSequentially(typed);
    await expect(offered.first()).toHaveText(completed);
    await page.keyboard.press("Tab");
    await expect(app.editor).toContainText(completed);
  }
  await app.pick("Processor of the source", "gfx900");
  await app.editor.pressSequentially("\ns_waitc");
  await expect(offered.first()).toHaveText("s_waitcnt");
  await expect(offered.filter({ hasText: "vscnt" })).toHaveCount(0);
});

test("typing goes in at the cursor or over the selection, and can be undone", async ({ app, page }) => {
  await app.open(linkTo("s_nop 1", "source=gfx900"));
  await app.editor.press("End");
  await page.keyboard.type("2 ; <é>");
  await expect(app.lines).toHaveText(["s_nop 12 ; <é>"]);
  await expect(app.editor.locator(".token-comment")).toHaveText("; <é>");
  await expect(app.hex(1, "gfx900")).toHaveText("bf80000c");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.lines).toHaveText(["s_nop 1"]);
  await page.keyboard.press("Shift+ArrowLeft");
  await page.keyboard.type("3");
  await expect(app.hex(1, "gfx900")).toHaveText("bf800003");
});

test("a long paste replaces the selection, and is undone in one step", async ({ app, page }) => {
  await app.open(linkTo("s_nop 1", "source=gfx900"));
  await app.paste("s_nop 2\r\n".repeat(150_000));
  await expect(app.head("gfx900")).toContainText("600,000 B");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.lines).toHaveText(["s_nop 1"]);
  await expect(app.hex(1, "gfx900")).toHaveText("bf800001");
});

test("hovering a mnemonic gives help", async ({ app, page }) => {
  await app.paste(FMA);
  await app.editor.getByText("v_fma_f32").hover();
  await expect(page.locator(".hover-help")).toContainText("v_fma_f32");
});

test("F12 and a click with Ctrl jump to a label", async ({ app, page }) => {
  await app.paste("s_branch out\ns_nop 0\nout:\ns_endpgm");
  await page.keyboard.press("End");
  await page.keyboard.press("F12");
  await expect(page.locator(".cm-activeLine")).toHaveText("out:");
  await page.keyboard.press("ArrowUp");
  await app.lines.first().click({ position: { x: 88, y: 12 }, modifiers: ["ControlOrMeta"] });
  await expect(page.locator(".cm-activeLine")).toHaveText("out:");
});

test("there are at least eight examples, and each is free of problems", async ({ app, page }) => {
  await app.press("Examples");
  const titles = await page.locator("#examples-menu .item span").allTextContents();
  await page.keyboard.press("Escape");
  expect(titles.length).toBeGreaterThanOrEqual(8);
  const texts = new Set();
  for (const title of titles) {
    await app.press("Examples", title);
    await app.settled();
    texts.add(await app.editor.innerText());
    await expect(page.locator("#status .problems:visible"), title).toHaveCount(0);
    await expect(page.locator(".cell.encoded").first(), title).toBeVisible();
    await expect(app.inspector.locator(".bit").first(), title).toBeVisible();
  }
  expect(texts.size).toBe(titles.length);
});

test("a completion replaces the whole word, with the processor's own name", async ({ app, page }) => {
  await app.open(linkTo("v_add_nc_uxx v0, v1, v2", "source=gfx900"));
  await expect(app.editor).toContainText("uxx");
  await app.editor.press("Home");
  for (const _ of "v_add_nc_u") await page.keyboard.press("ArrowRight");
  await page.keyboard.type("3");
  await expect(page.locator(".cm-completionLabel")).toHaveText(["v_add_nc_u32"]);
  await page.keyboard.press("Tab");
  await expect(app.lines).toHaveText(["v_add_u32 v0, v1, v2"]);
});

test("the keys work after a click on a cell, and a match lands in the middle", async ({ app, page }) => {
  const padding = "s_nop 0\n".repeat(100);
  await app.open(linkTo(`${padding}s_endpgm\n${padding}`, "source=gfx900"));
  await expect(app.hex(2, "gfx900")).toHaveText("bf800000");
  await app.hex(2, "gfx900").click();
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("endpgm");
  await page.keyboard.press("Enter");
  await expect(page.locator(".cm-activeLine")).toHaveText("s_endpgm");
  await expect(app.cells(106, "gfx900")).toBeInViewport();
});
