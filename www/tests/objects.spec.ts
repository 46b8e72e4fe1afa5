/** Code objects on the page: opened, picked from, inspected and saved. */

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { PHONE } from "./looks";
import { type App, expect, test } from "./page";

const OBJECTS = "crates/core/tests/input/objects";
const READELF = process.env.LLVM_READELF ?? "llvm-readelf-22";

test.use({ viewport: { width: 1440, height: 2000 } });

async function open(page: Page, files: Record<string, Buffer | string>) {
  const given = Object.entries(files).map(([name, data]) => ({
    name,
    mimeType: "",
    buffer: Buffer.from(data),
  }));
  await page.locator("input[type=file]").setInputFiles(given);
}

async function pickIdle(app: App) {
  await open(app.page, { "library.bundle": readFileSync(`${OBJECTS}/zstd.bundle`) });
  await app.page.getByRole("searchbox", { name: "Search kernels" }).fill("IDL");
  await app.page.keyboard.press("Enter");
  await expect(app.editor).toContainText("idle:");
  await app.settled();
}

async function save(app: App, label: string) {
  const download = app.page.waitForEvent("download");
  await app.press("Export", `Save ${label}`);
  return download;
}

async function editAndSave(app: App, label: string) {
  await pickIdle(app);
  await app.lines.filter({ hasText: "s_sleep 7" }).click();
  await app.page.keyboard.press("End");
  await app.page.keyboard.type("7");
  return save(app, label);
}

test("a bundle offers its targets and kernels", async ({ app, page }) => {
  await open(page, { "library.bundle": readFileSync(`${OBJECTS}/plain.bundle`) });
  const names = page.getByRole("dialog").locator("code");
  await expect(names).toHaveText(["scale", "fill(float*, int)", "idle"]);
  await page.getByRole("combobox", { name: "Target" }).selectOption("gfx900:xnack-");
  await expect(names).toHaveText(["fill(float*, int)", "idle"]);
  await app.press("fill(float*, int)");
  await expect(app.editor).toContainText("table@rel32@lo");
  await expect(app.editor).not.toContainText("idle");
  await expect(app.head("gfx900")).toContainText("source");

  await app.press("Kernels", "All of code object 1");
  await expect(app.head("gfx1030")).toContainText("source");
});

test("a kernel is picked, edited and saved, and the file opens with the edit", async ({ app, page }) => {
  const saved = await editAndSave(app, "Loadable");
  expect(saved.suggestedFilename()).toBe("gfx900.hsaco");
  await app.paste("s_nop 0");
  await open(page, { "saved.hsaco": readFileSync(await saved.path()) });
  await expect(app.editor).toContainText("s_sleep 0x4d");
  await expect(app.editor).toContainText(".amdhsa_kernel idle");
});

for (const [label, type] of [
  ["Loadable", "DYN"],
  ["Relocatable", "REL"],
] as const) {
  test(`llvm-readelf reads an edited ${label} file cleanly`, async ({ app }) => {
    test.skip(spawnSync(READELF, ["--version"]).status !== 0, `${READELF} is not installed`);
    const path = await (await editAndSave(app, label)).path();
    const { status, stdout, stderr } = spawnSync(READELF, ["--all", "-x", ".text", path], {
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout).toMatch(new RegExp(`Type: +${type}`));
    expect(stdout).toMatch(/\.symbol: +idle\.kd/);
    expect(stdout).toContain("4d008ebf 000081bf");
  });
}

test("a descriptor is drawn as bit fields, and a flipped bit changes its directive", async ({ app }) => {
  await pickIdle(app);
  await app.lines.filter({ hasText: ".amdhsa_kernel idle" }).click();
  await expect(app.inspector.locator(".label strong")).toHaveText(
    [0, 8, 16, 48, 56].map((at) => `Byte ${at}`),
  );
  await app.lines.filter({ hasText: ".amdhsa_next_free_vgpr" }).click();
  await expect(app.inspector.locator(".label strong")).toHaveText(["Byte 48"]);
  await expect(app.field("gfx900", "float_denorm_mode_16_64").locator(".bits")).toHaveText("11");
  await app.press("flip bit 1, in next_free_vgpr");
  await expect(app.editor).toContainText(".amdhsa_next_free_vgpr 12");
  await expect(app.field("gfx900", "next_free_vgpr").locator(".bits")).toHaveText("000010");
});

test("a text that makes no object says why", async ({ app }) => {
  await app.pick("Processor of the source", "gfx900");
  await app.paste("k: s_endpgm\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 300\n.end_amdhsa_kernel");
  await app.press("Export", "Save Relocatable");
  await expect(app.notices).toContainText(/line 3: .*the most is 256/);
  await app.lines.nth(2).click();
  await expect(app.inspector).toContainText("the most is 256");
});

test("files that are opened together include each other, and a missing one can follow", async ({
  app,
  page,
}) => {
  await open(page, {
    "nap.inc": ".macro nap n\ns_sleep \\n\n.endm",
    "main.s": '; target: gfx900, wave64\n.include "lib/nap.inc"\nnap 5\n.include "end.inc"',
  });
  await expect(app.hex(3, "gfx900")).toHaveText("bf8e0005");
  await expect(page.locator(".problems")).toContainText("1 error");
  await open(page, { "end.inc": "s_endpgm" });
  await expect(app.hex(4, "gfx900")).toHaveText("bf810000");
  await expect(page.locator(".problems")).toBeHidden();
  const saved = readFileSync(await (await save(app, "Relocatable")).path());
  expect(saved.toString("hex")).toContain("05008ebf000081bf");
});

test("on a phone, Kernels and Share are in one row", async ({ app, page }) => {
  await page.setViewportSize(PHONE);
  await page.locator("input[type=file]").setInputFiles(`${OBJECTS}/zstd.bundle`);
  await app.press("Close");
  const top = async (name: string) => (await page.getByRole("button", { name }).boundingBox())?.y;
  expect([await top("Kernels"), await top("Share")]).toEqual(Array(2).fill(await top("Examples")));
});
