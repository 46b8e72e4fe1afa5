import type { Page } from "@playwright/test";
import { codeObject, dwordsOf, expect, fixture, linkTo, test } from "./page";

// Tall enough for every row of a sample to be drawn.
test.use({ viewport: { width: 1440, height: 2000 } });

async function drop(page: Page, name: string, content: Buffer) {
  const dataTransfer = await page.evaluateHandle(
    ({ name, bytes }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    { name, bytes: [...content] },
  );
  await page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
}

for (const [sample, tool] of [
  ["rga.gfx1030", /AMD|RGA/],
  ["aco.gfx1010", /ACO|Mesa/],
] as const) {
  test(`the listing ${sample} is recognised and gives its code`, async ({ app, page }) => {
    await app.paste(fixture(`${sample}.txt`).toString());
    expect(await app.sourceDwords()).toEqual(dwordsOf(`${sample}.hex`));
    await expect(page.locator(".head.source")).toContainText("detected");
    await expect(page.locator(".reason")).toContainText(tool);
    await expect(page.locator(".cm-line.skipped").first()).toBeVisible();
    await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  });
}

test("the importer can be turned off, and a draft and a link keep that", async ({ app, page }) => {
  const errors = page.locator(".problems");
  await app.pick("Processor of the source", "gfx900");
  await app.paste(fixture("objdump.gfx900.txt").toString());
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);

  await app.pick("Kind of input", "asm");
  const expectStrict = async (): Promise<void> => {
    await expect(app.sourceHead.first()).toHaveText("LLVM assembly");
    await expect(errors).toContainText("error");
    await expect(page.locator(".cm-line.skipped")).toHaveCount(0);
  };
  await expectStrict();
  await app.reload();
  await expectStrict();
  await app.press("Share");
  await expect(app.notices).toContainText("Link copied");
  await page.evaluate(() => localStorage.clear());
  const link = page.url();
  await page.goto("about:blank");
  await app.open(link);
  await expectStrict();

  await app.pick("Kind of input", "");
  await expect(errors).toBeHidden();
  expect(await app.sourceDwords()).toEqual(dwordsOf("objdump.gfx900.hex"));
});

test("a C array is recognised as hex and decoded", async ({ app, page }) => {
  await app.paste(fixture("hex-c-array.gfx803.txt").toString());
  await expect(app.sourceHead.first()).toHaveText("Hex");
  await expect(page.locator(".row").last()).toContainText("s_endpgm");
  await app.press("Export", "Copy Dwords");
  await expect(app.notices).toContainText("Copied");
  expect((await app.clipboard()).trim().split(/\s+/)).toEqual(dwordsOf("hex-c-array.gfx803.hex"));
});

test("what was detected can be overridden", async ({ app, page }) => {
  await app.paste("00 00 81 bf");
  await expect(app.cells(1, "gfx900")).toContainText("s_endpgm");
  await app.pick("Byte order", "big");
  await expect(app.cells(1, "gfx900")).toContainText("v_cndmask_b32");
  await app.pick("Kind of input", "assembly");
  await expect(page.locator(".problems")).toContainText("error");

  await app.paste("v_cmp_eq_u32 vcc_lo, v0, v1");
  await expect(app.sourceHead).toHaveText(["Assembly", /gfx10/, "wave32"]);
  await app.pick("Wave size", "64");
  await app.pick("Processor of the source", "gfx1010");
  await expect(app.sourceHead).toHaveText(["Assembly", "gfx1010", "wave64"]);
  await expect(app.inspector).toContainText("wave");
});

test("a paste drops the processor that came with an example, and keeps one that was chosen", async ({
  app,
}) => {
  await app.press("Examples", "Textured pixel shader");
  await app.paste("v_add_nc_u32 v0, v1, v2");
  await expect(app.sourceHead.nth(1)).toHaveText(/gfx10/);
  await app.pick("Processor of the source", "gfx600");
  await app.paste("s_endpgm");
  await expect(app.sourceHead.nth(1)).toHaveText("gfx600");
});

test("a dropped code object opens with its processor and its symbols", async ({ app, page }) => {
  await drop(page, "halve.hsaco", codeObject);
  await expect(app.editor).toContainText("halve:");
  await expect(app.head("gfx906")).toContainText("source");
  expect(await app.sourceDwords()).toEqual(dwordsOf("clang-s.gfx906.hex"));
});

test("a cut-off code object is refused, and the text stays", async ({ app, page }) => {
  await app.paste("s_nop 7");
  await drop(page, "cut.hsaco", codeObject.subarray(0, 100));
  await expect(app.notices).toContainText("cut.hsaco could not be opened");
  await expect(app.lines).toHaveText(["s_nop 7"]);
});

test("the file picker opens UTF-16 text and raw binaries", async ({ app, page }) => {
  const open = async (name: string, buffer: Buffer) => {
    const chooser = page.waitForEvent("filechooser");
    await app.press("Open file");
    await (await chooser).setFiles({ name, buffer, mimeType: "application/octet-stream" });
  };
  await open("saved.s", Buffer.from("\ufeff; größe\r\ns_nop 3\r\n", "utf16le"));
  await expect(app.hex(2, "gfx900")).toHaveText("bf800003");
  await open("code.bin", Buffer.from("030080bf000081bf", "hex"));
  await expect(page.locator('.cell[data-target="gfx900"] .decoded')).toHaveText(["s_nop 3", "s_endpgm"]);
});

test("a macro's instructions show under the line that calls it", async ({ app, page }) => {
  await app.paste(".macro two n\ns_nop \\n\ns_nop \\n+1\n.endm\ntwo 4\ns_endpgm");
  await expect(page.locator('.row[data-line="5"] .expansion')).toHaveText(["s_nop 4", "s_nop 4+1"]);
  await expect(app.hex(5, "gfx900")).toHaveText(["bf800004", "bf800005"]);
  const tops = [app.lines.nth(4), app.cells(5).first(), app.cells(5).last(), app.lines.nth(5)];
  const [call = 0, ...below] = await Promise.all(
    tops.map(async (part) => (await part.boundingBox())?.y ?? 0),
  );
  expect(below.map((top) => Math.round(top - call))).toEqual([24, 48, 72]);

  await app.cells(5).last().click();
  await expect(app.inspector).toContainText("2 of 2");
});

test("a long expansion is drawn only where it is looked at", async ({ app, page }) => {
  await app.paste(".set n, 0\n.rept 20000\ns_movk_i32 s0, n\n.set n, n+1\n.endr\ns_endpgm");
  await page.keyboard.press("ControlOrMeta+End");
  await expect(page.locator(".hex", { hasText: "b0004e1f" }).first()).toBeInViewport();
  expect(await page.locator(".row").count()).toBeLessThan(200);
});

test("a relocation is shown in its cell", async ({ app }) => {
  await app.open(linkTo("s_add_u32 s0, s0, table@rel32@lo+4", "source=gfx900"));
  await expect(app.cells(1, "gfx900").locator(".note")).toContainText("table");
});
