import { readFileSync } from "node:fs";
import { App, expect, FMA, linkTo, test } from "./page";

test("Share copies a link that restores the whole state elsewhere", async ({ app, page, browser }) => {
  const lines = ["; größe 😀 漢字 %20 #", "s_nop 1", FMA];
  await app.paste(lines.join("\n"));
  await app.pick("Processor of the source", "gfx1010");
  await app.pick("Wave size", "64");
  await app.pick("Processor of column 1", "gfx600");
  await page.getByLabel("Literal text").check();
  await app.lines.last().click();
  await app.press("Share");
  await expect(app.notices).toContainText("Link copied");
  expect(await app.clipboard()).toBe(page.url());

  const other = new App(await browser.newPage());
  await other.open(page.url());
  await expect(other.lines).toHaveText(lines);
  await expect(other.sourceHead).toHaveText(["Assembly", "gfx1010", "wave64"]);
  await expect(other.hex(3, "gfx600")).toHaveText("d2960001 23c80501");
  await expect(other.page.getByLabel("Literal text")).toBeChecked();
  await expect(other.page.locator(".cm-activeLine")).toHaveText(FMA);
  await other.page.close();
});

test("a frozen version 1 link opens", async ({ app }) => {
  await app.open("./#v1.eNrLzsxLsc1IrVDIL0pJLbLNySwpyUnlMjBUMDBVMDBQMDADAMbdCiY");
  await expect(app.lines).toHaveText(["01 05 00 06"]);
  await expect(app.cells(1, "gfx700")).toContainText("v_add_f32");
});

test("a bad link is named, and the draft shows", async ({ app, page }) => {
  await app.paste("s_nop 5");
  const good = linkTo(FMA);
  for (const [url, message] of [
    [good.slice(0, -8), "cut short"],
    [`${good.slice(0, -4)}AAAA`, "damaged"],
    [linkTo("\n".repeat(17 << 20)), "too large"],
    ["./#v2.abcd", "newer gfxasm"],
    ["./#nonsense", "not a gfxasm link"],
  ] as const) {
    await page.goto("about:blank");
    await app.open(url);
    await expect(app.notices).toContainText(message);
    await expect(app.lines).toHaveText(["s_nop 5"]);
  }
});

test("markup in a text or a link stays text", async ({ app, page }) => {
  const markup = "<img/src=x/onerror=alert(1)>";
  await app.open(linkTo(`.error "${markup}"\n${markup}`));
  await expect(app.lines.last()).toHaveText(markup);
  await expect(app.inspector).toContainText(markup);
  await app.editor.pressSequentially(" ");
  await app.press("Examples");
  await expect(page.locator(".draft")).toContainText(markup);
  await app.open(linkTo("", `source=${markup}`));
  await expect(app.notices).toContainText(markup);
  await expect(page.locator("img[src]")).toHaveCount(0);
});

test("back and forward walk through drafts, examples and links", async ({ app, page }) => {
  await app.paste("s_nop 1");
  await app.press("Examples", "SAXPY");
  await app.open(linkTo("s_nop 2"));
  await expect(app.lines).toHaveText(["s_nop 2"]);
  await app.paste("s_nop 3");
  expect(page.url()).not.toContain("#");

  const stops = ["s_nop 1", "global_load_dword", "s_nop 2", "s_nop 3"];
  for (const text of stops.toReversed().slice(1)) {
    await page.goBack();
    await expect(app.editor).toContainText(text);
  }
  for (const text of stops.slice(1)) {
    await page.goForward();
    await expect(app.editor).toContainText(text);
  }
});

test("the draft survives a reload, and editing an example or a link leaves it", async ({ app, page }) => {
  await app.paste("s_nop 1");
  await app.pick("Processor of column 1", "gfx600");
  await app.reload();
  await expect(app.hex(1, "gfx600")).toHaveText("bf800001");
  await app.paste("s_nop 2");

  await app.press("Examples", "SAXPY");
  await app.paste("s_nop 3");
  await app.open(linkTo("s_nop 0"));
  await expect(app.lines).toHaveText(["s_nop 0"]);
  await app.paste("s_nop 4");
  await app.reload();
  await app.press("Examples");
  await expect(page.locator(".draft .item span")).toHaveText(["s_nop 4", "s_nop 3", "s_nop 2", "s_nop 1"]);
  await page.locator(".draft .item").last().click();
  await expect(app.lines).toHaveText(["s_nop 1"]);
});

test("two tabs keep their own drafts", async ({ app, page, context }) => {
  await app.paste("s_nop 1");
  await app.reload();
  const second = new App(await context.newPage());
  await second.open();
  await expect(second.lines).toHaveText(["s_nop 1"]);
  await second.paste("s_nop 2");
  await second.reload();
  await page.bringToFront();
  await app.reload();
  await expect(app.lines).toHaveText(["s_nop 1"]);
  await expect(second.lines).toHaveText(["s_nop 2"]);
});

test("a frozen version 1 draft opens, and rubbish in storage is passed over", async ({ app, page }) => {
  await page.evaluate(() => {
    const draft =
      '{"version":1,"saved":5,"text":"s_nop 0\\ns_nop 6","settings":{"columns":["gfx803"]},"line":2}';
    localStorage.setItem("gfxasm /some/path/ draft.1-2", draft);
    localStorage.setItem("gfxasm /some/path/ draft.3-4", '{"version":1,"saved":9,"text":');
    localStorage.setItem("gfxasm /some/path/ preferences", "[]");
  });
  await page.goto("about:blank");
  await app.open();
  await expect(app.hex(2)).toHaveText(["bf800006"]);
  await expect(page.locator(".cm-activeLine")).toHaveText("s_nop 6");
});

test("without storage the page works, and says that the text is not kept", async ({ app, page }) => {
  await page.addInitScript(() => {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, { get: () => JSON.parse("denied") });
    }
  });
  await app.reload();
  await app.paste("s_nop 1");
  await expect(app.notices).toContainText("will not survive a reload");
  await app.press("Examples", "SAXPY");
  await page.goBack();
  await expect(app.hex(1, "gfx900")).toHaveText("bf800001");
});

test("a column is exported in each form, and the comparison as Markdown", async ({ app, page }) => {
  await app.open(linkTo("v_add_co_u32 v2, vcc, s0, v0\ns_endpgm", "source=gfx900"));
  const choose = async (action: string) => {
    await app.press("Export");
    await page.getByRole("radio", { name: "gfx700" }).check();
    await app.press(action);
  };
  for (const [action, content] of [
    ["Copy Dwords", /^4a040000\s+bf810000\s*$/],
    ["Copy Bytes", /^00 00 04 4a\s+00 00 81 bf\s*$/],
    ["Copy C array", /\{.*0x4a040000.*0x[bB]f810000.*\}/s],
    ["Copy Assembly", /v_add_i32/],
    ["Copy Markdown", /\|.*4a040000.*\|.*32040000.*\|.*d70f6a02 00020000/],
  ] as const) {
    await choose(action);
    await expect.poll(() => app.clipboard()).toMatch(content);
  }
  const saving = page.waitForEvent("download");
  await choose("Save Binary");
  const download = await saving;
  expect(download.suggestedFilename()).toBe("gfx700.bin");
  expect(readFileSync(await download.path()).toString("hex")).toBe("0000044a000081bf");
});

test("an export that lacks lines says so", async ({ app }) => {
  await app.open(linkTo("v_pk_add_f16 v0, v1, v2\ns_endpgm", "source=gfx900 columns=gfx700"));
  await app.press("Export", "Copy Dwords");
  await expect(app.notices).toContainText("1 line could not be encoded on gfx700");
});

test("a saved column reopens on its processor, with the editor's keys at work", async ({ app, page }) => {
  for (const [source, wave, form] of [
    ["gfx700", 64, "Dwords"],
    ["gfx700", 64, "C array"],
    ["gfx1010", 64, "Binary"],
  ] as const) {
    await app.open(linkTo(`.long 0x20414141 ; ${form}`, `source=${source} wave=${wave}`));
    await expect(app.editor).toContainText(form);
    await app.settled();
    const saving = page.waitForEvent("download");
    await app.press("Export", `Save ${form}`);
    const download = await saving;
    const buffer = readFileSync(await download.path());
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: download.suggestedFilename(), mimeType: "", buffer });
    await expect(app.sourceHead).toContainText(["Hex", source, `wave${wave}`]);
    await expect(app.editor).toContainText("20414141");
    await expect(app.editor).toBeFocused();
  }
});

test("a link opens with a space inside it and prose after it", async ({ app }) => {
  const link = linkTo(FMA);
  await app.open(`${link.slice(0, 20)} ${link.slice(20)}>。`);
  await expect(app.lines).toHaveText([FMA]);
});

test("Share starts to copy within the click", async ({ app, page }) => {
  await page.evaluate(() => {
    const write = navigator.clipboard.write.bind(navigator.clipboard);
    navigator.clipboard.write = (items) => (window.event?.type === "click" ? write(items) : Promise.reject());
  });
  await app.press("Share");
  await expect(app.notices).toContainText("Link copied");
  expect(await app.clipboard()).toBe(page.url());
});
