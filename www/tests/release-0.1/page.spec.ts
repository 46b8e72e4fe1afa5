/**
 * Addresses and stored values that the page of release 0.1.0 made, and what it showed for them.
 * They are frozen: a change that needs an edit here loses people's bookmarks and work.
 */

import { type App, expect, test } from "../page";

const ROUTES = {
  reference: "Reference",
  "reference?q=fused+multiply": /^[1-9][0-9]* results$/,
  "reference?processor=gfx900&format=VOP3P&category=arithmetic&type=f16": /^[1-9][0-9]* results$/,
  "reference/v_fma_f32": "v_fma_f32",
  "reference/V_ADD_F32_E64": "v_add_f32",
  "reference/v_add_u32": "v_add_u32",
  "reference/v_add_u32?processor=fiji": "v_add_co_u32",
  "reference/v_add_u32?processor=gfx900": "v_add_nc_u32",
  "reference/formats": "Formats",
  "reference/formats/VOP3": "VOP3",
  "reference/operands": "Operand codes",
  "reference/operands/m0": "m0",
  "reference/modifiers": "Modifiers",
  "reference/modifiers/glc": "glc",
  "reference/processors": "Processors",
  "reference/processors/gfx906": "gfx906",
  "reference/pseudocode": "Pseudocode",
  "differences/gfx803/gfx900": "gfx803 to gfx900",
  "differences/gfx803/gfx900/VOP2": "gfx803 to gfx900",
  lessons: "Lessons",
  "lessons/anatomy": "Anatomy of an instruction",
  "lessons/renumbering": "GFX8's renumbering and GFX10's return",
  "lessons/constants": "Constants, literals and the constant bus",
  "lessons/scalar-memory": "From SMRD to SMEM",
  "lessons/names-of-add": "The many names of add",
  "lessons/sdwa-dpp-packed": "16-bit, SDWA, DPP and packed math",
  "lessons/memory": "Buffer, flat, global and scratch",
  "lessons/wait-counters": "Wait counters",
  "lessons/wave32": "Wave32",
  "lessons/images": "Image dim and NSA",
};

const STORED = {
  "gfxasm /some/path/ preferences":
    '{"version":1,"theme":"dark","textSize":"large","source":31,"inspector":37}',
  "gfxasm /some/path/ draft.1272418941-4218859286":
    '{"version":1,"saved":1798540460732,"text":"; größe 😀\\n01 05 00 02\\n00 00 81 bf","settings":{"source":"gfx1010","kind":"hex","wave":64,"byteOrder":"little","columns":["gfx600","gfx900","gfx1010"],"offsets":true},"line":2}',
};

const LINK =
  "v1.eJwli7ENwjAQRXtP8QeguIsgAqEbBpJzsDC2ZDshJWPQZYsskIUyAgSa95r37i60ctMROfapUensyMSE52VQqfeIqdUk3pXiFU30_SPkLaqJdl-d_vot0dqsJQvDu6BSmTO6tMzLpFin98sQgw4gAlVmI-HIuNoPdeoqZg";

/** The state that the draft and the link both hold, in which nothing is left to detection. */
async function expectWholeState(app: App): Promise<void> {
  await expect(app.lines).toHaveText(["; größe 😀", "01 05 00 02", "00 00 81 bf"]);
  await expect(app.page.locator(".cm-activeLine")).toHaveText("01 05 00 02");
  for (const [name, value] of [
    ["Kind of input", "hex"],
    ["Processor of the source", "gfx1010"],
    ["Wave size", "64"],
    ["Byte order", "little"],
    ["Processor of column 1", "gfx600"],
  ] as const) {
    await expect(app.page.getByRole("combobox", { name })).toHaveValue(value);
  }
  await expect(app.cells(3, "gfx600")).toContainText("s_endpgm");
  await expect(app.cells(3, "gfx600").locator(".offset")).toHaveText("0004");
}

test("routes lead where they led", async ({ app, page }) => {
  for (const [route, heading] of Object.entries(ROUTES)) {
    await app.open(`./#/${route}`);
    await expect(page.getByRole("main").getByRole("heading", { level: 1 }), route).toHaveText(heading);
  }
});

test("a link opens whole", async ({ app }) => {
  await app.open(`./#${LINK}`);
  await expectWholeState(app);
});

test("a draft and the preferences open whole", async ({ app, page }) => {
  await page.evaluate((stored) => Object.assign(localStorage, stored), STORED);
  await page.goto("about:blank");
  await app.open();
  await expectWholeState(app);
  const root = page.locator("html");
  await expect(root).toHaveAttribute("data-theme", "dark");
  await expect(root).toHaveAttribute("data-text-size", "large");
  await expect(root).toHaveCSS("--source-share", "31");
  await expect(root).toHaveCSS("--inspector", "37%");
});

test("a link's switches open as they were", async ({ app, page }) => {
  await app.open(
    "./#v1.eNolicsNwjAQBe-pYgswaJ0gBALTSuSEdWThj-RNDLlRBrd0QQNpiBLA4jIzeu9mw1VpZvKdm4HjlHpSg3kcEeGuM6n9DvroJh-4zAdsxP8tktggODtS0k5J6OaR-OdoDNNYytlAqq5OMKT1vS4En-X1hHN3qXJrvG5NU0OWAjYFXAuQW6y-zE4xMQ",
  );
  await expect(page.getByRole("combobox", { name: "Kind of input" })).toHaveValue("assembly");
  for (const name of ["Literal text", "Bytes", "Offsets"])
    await expect(page.getByRole("checkbox", { name })).toBeChecked();
  await expect(app.hex(2, "gfx803")).toHaveText("01 00 cb d1 01 05 c8 23");
});
