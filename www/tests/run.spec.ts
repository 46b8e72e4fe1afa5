import { DESK, PHONE, seriousFindings } from "./looks";
import { expect, linkTo, test } from "./page";
import { floats, Run } from "./run";

const DIVERGENT = [
  "v_cvt_f32_u32 v1, v0",
  "v_cmp_gt_u32 vcc, 3, v0",
  "s_and_saveexec_b64 s[0:1], vcc",
  "v_mul_f32 v1, -2.0, v1",
  "s_mov_b64 exec, s[0:1]",
  "s_endpgm",
].join("\n");

test("a program is stepped forth and back, and stops at breakpoints", async ({ app, page }) => {
  const run = new Run(page);
  await app.open(linkTo(DIVERGENT, "source=gfx900"));
  await run.show();
  const current = page.locator(".cm-line.current");
  await expect(current).toHaveText("v_cvt_f32_u32 v1, v0");

  await run.press("Step", "Step");
  await run.keys("F10");
  await expect(current).toHaveText("v_mul_f32 v1, -2.0, v1");
  await expect(page.locator(".strip .active")).toHaveCount(3);
  await expect(run.scalar("exec_lo")).toHaveValue("0x00000007");
  await run.lanes("v1").nth(2).click();
  await expect(run.pseudocode.locator("var")).toContainText(["-4", "-2", "2"]);

  await run.keys("F10");
  expect(await run.allLanes("v1")).toEqual(
    floats(64, (lane) => (lane < 3 ? -2 * lane : lane)).with(0, "-0.0"),
  );
  await expect(page.locator("td.changed")).toHaveText(["-0.0", "-2.0", "-4.0"]);
  await expect(run.lanes("v1").and(page.locator(".inactive")).first()).toHaveText("3.0");
  for (const [format, text] of Object.entries({
    Hex: "c0800000",
    Integer: "-1065353216",
    Half: "0.0, -2.25",
    Auto: "-4.0",
  })) {
    await run.format("registers", format);
    await expect(run.lanes("v1").nth(2)).toHaveText(text);
  }

  await run.keys("F7");
  await expect(run.lanes("v1").nth(2)).toHaveText("2.0");
  await run.press("Back");
  await expect(page.locator(".strip .active")).toHaveCount(64);

  await test.step("breakpoints are set by mouse and by key, and follow their lines", async () => {
    await page.locator(".cm-lineNumbers").getByText("2", { exact: true }).click();
    await app.lines.nth(4).click();
    await run.keys("F9", "ControlOrMeta+Home", "Enter");
    await expect(page.locator(".breakpoint")).toHaveCount(2);
    for (const status of ["Before line 3", "Before line 6", "Ended"]) {
      await run.keys("ControlOrMeta+Enter");
      await expect(run.status).toHaveText(status);
    }
    await run.press("Restart");
    await expect(run.tally).toHaveText("0 steps");
  });

  await app.press("Encodings");
  await expect(app.hex(7, "gfx900")).toHaveText("bf810000");
  await expect(page.locator(".breakpoint, .cm-line.current")).toHaveCount(0);
});

test("registers, buffers and LDS are edited, and a wrong value is refused", async ({ app, page }) => {
  const run = new Run(page);
  const text =
    "global_load_dword v1, v2, s[0:1]\nds_read_b32 v3, v2\nv_add3_u32 v4, v1, v3, s2\nv_add_u32 v4, v4, v0";
  await app.open(linkTo(text, "source=gfx900 view=run set=s[0:1]=u32[4000000]:0,1,... set=v2=0 set=s2=0"));
  await run.settled();
  await run.format("registers", "Integer");
  await run.format("memory", "Integer");

  await run.from(15999968);
  await expect(run.cells("Memory", "15999968").last()).toHaveText("3999999");
  await run.from(0);
  await run.cells("Memory", "0").first().dblclick();
  await page.keyboard.type("1x\n");
  await expect(page.locator(".memory").getByRole("alert")).toHaveText("1x is not a whole number.");
  await run.keys("Backspace", "0", "Enter");
  await expect(run.cells("Memory", "0").first()).toHaveText("10");

  await page.getByRole("combobox", { name: "Buffer" }).selectOption({ index: 1 });
  await app.press("Show it");
  await expect(run.cells("Memory", "0").nth(1)).toHaveText("0");
  await page.getByRole("grid", { name: "Memory" }).focus();
  await page.keyboard.type("200\n");
  await run.scalar("s2").fill("3000");
  await page.getByRole("grid", { name: "Vector registers" }).press("ArrowRight");
  await page.keyboard.type("40000\n");
  await expect(run.lanes("v0").nth(1)).toHaveText("40000");
  await run.press("Run");
  await expect(run.lanes("v4").nth(1)).toHaveText("43210");
  await expect(run.lanes("v4").nth(2)).toHaveText("3212");
});

test("inputs are checked as they are typed, and are kept in the draft and the link", async ({
  app,
  page,
}) => {
  const run = new Run(page);
  await app.paste("v_add_f32 v2, s0, v1");
  await run.show();
  await page.getByText("Inputs").click();
  const [grid, registers] = [page.getByLabel("Grid"), page.getByLabel("Registers, one")];
  await grid.fill("6x");
  await expect(grid).toHaveAccessibleDescription(/6x is not a whole number/);
  await grid.fill("");
  await registers.fill("v1=f32:0, 0.5,...\ns0=f32:ten");
  await expect(registers).toHaveAccessibleDescription(/ten is not a number/);
  await registers.fill("v1=f32:0, 0.5,...\ns0=f32:10");

  await app.press("Share");
  await expect(app.notices).toContainText("Link copied");
  const link = await app.clipboard();
  for (const url of ["./", link]) {
    await page.goto("about:blank");
    await app.open(url);
    await run.press("Run");
    expect(await run.allLanes("v2")).toEqual(floats(64, (lane) => 10 + lane / 2));
  }

  await app.paste("v_mov_b32 v1, 0\nv_nope v1");
  await expect(page.locator("#view").getByRole("alert").first()).toContainText("Line 2");
  await expect(run.status).toHaveText("Cannot run");
});

/** These are frozen: a change that needs an edit here loses people's bookmarks and work. */
const STORED_LINK =
  "v1.eNoli8sKwyAURPf5irvpzopa-0jgfkkpItVKwNTgjSafX7Gr4cyZoVTy22P4HKMQUGe_Yy5fCHl2-GiRyooaoiOUN1jscabNr4Qj2BywXNR0B_Ib0lNP1xe2kjpX2aVkJyUU45wPZGKyzrg9ZQckGPwvDMRQzVKiaXtTlIaqWPdV_gCnVzCg";
const STORED_DRAFT =
  '{"version":1,"saved":1798540460732,"text":"s_load_dword s0, s[4:5], 0\\nv_mul_u32_u24 v2, s0, v1","settings":{"source":"gfx900","view":"run","inputs":{"kernel":"","grid":"8","group":"4","lds":"16","maxSteps":"9","arguments":["u32:7"],"set":["s[4:5]=args","v1=u32:1, 2,..."]}},"line":1}';

test("a stored draft and link open with their inputs", async ({ app, page }) => {
  const run = new Run(page);
  await page.evaluate((draft) => localStorage.setItem("gfxasm /some/path/ draft.1-2", draft), STORED_DRAFT);
  for (const url of ["./", `./#${STORED_LINK}`]) {
    await page.goto("about:blank");
    await app.open(url);
    await run.press("Run");
    await expect(run.tally).toHaveText("4 steps · 2 groups");
    await expect(run.lanes("v2").nth(3)).toHaveText("28");
    await expect(page.getByLabel("More LDS")).toHaveValue("16");
    await expect(page.getByLabel("Most steps")).toHaveValue("9");
  }
});

test("faults, warnings and approximate results name their place", async ({ app, page }) => {
  const run = new Run(page);
  const text = "v_rcp_f32 v2, v9\nv_lshlrev_b32 v0, 2, v0\nglobal_store_dword v0, v2, s[0:1]";
  await app.open(linkTo(text, "source=gfx900 view=run group=128 set=s[0:1]=zeros:280"));
  await run.press("Run");
  await expect(run.notes).toHaveText([
    /^Fault line 3, group \(0, 0, 0\), wave 1, lane 6: /,
    /^Warning line 1: .*v9/,
    /^Approximate line 1: /,
  ]);
  await expect(page.getByRole("slider", { name: "Lane" })).toHaveAttribute("aria-valuenow", "6");
  await expect(page.locator(".cm-line.failed")).toContainText("global_store_dword");
  await expect(page.getByRole("combobox", { name: "Wave to watch" })).toHaveValue("1");
  await page.getByRole("combobox", { name: "Wave to watch" }).selectOption("0");
  await expect(run.lanes("v0").nth(1)).toHaveText("4");
});

test("a long run shows its progress, leaves the page alive, and is stopped", async ({ app, page }) => {
  const run = new Run(page);
  await app.open(linkTo("again: s_branch again", "source=gfx900 view=run max-steps=1000000000000000"));
  await run.button("Run").click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  const early = await run.tally.innerText();
  await expect(run.tally).not.toHaveText(early);
  await run.press("Stop");
  await expect(run.status).toHaveText("Before line 1");

  await run.button("Run").click();
  await expect(run.status).toHaveText("Running…");
  await app.paste("s_mov_b32 s0, 7");
  await run.settled();
  await expect(run.tally).toHaveText("0 steps");
  await run.press("Step");
  await expect(run.scalar("s0")).toHaveValue(/^(0x0*)?7$/);
});

test("a kernel from a code object says which arguments it takes", async ({ app, page }) => {
  const run = new Run(page);
  await page.locator("input[type=file]").setInputFiles("crates/core/tests/input/objects/gfx1030.co");
  await expect(app.editor).toContainText("gfx1030");
  await run.show();
  await app.press("Fill in sample values");
  await page.getByLabel("Group", { exact: true }).fill("64");
  await run.press("Run");
  await expect(run.cells("Memory", "0")).toHaveText(
    floats(8, (at) => 2.5 * at * ([1, 2, 3, 5][at % 4] ?? 0)),
  );
});

test("a reference entry is tried in place, and leads on to the Run view", async ({ app, page }) => {
  const run = new Run(page);
  await app.open("./#/reference/v_sub_f32");
  await page.getByText("Try it").click();
  await expect(page.locator("td.changed").first()).toBeVisible();
  await expect(run.notes).toHaveCount(0);
  await page.getByLabel("Inputs").fill("v1=f32:0,1,...\nv2=f32:0.5");
  await expect(run.lanes("v0").nth(3)).toHaveText("2.5");
  await page.getByLabel("Instruction, on").fill("v_sub_f32 v0, -v1, v2");
  await expect(run.lanes("v0").nth(3)).toHaveText("-3.5");
  expect(await seriousFindings(page)).toEqual([]);

  await page.getByRole("link", { name: "Open in the Run view" }).click();
  await run.press("Step");
  await expect(run.lanes("v0").nth(3)).toHaveText("-3.5");

  await app.open("./#/reference/image_sample");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("image_sample");
  await expect(page.getByText("Try it")).toHaveCount(0);
});

test("axe finds nothing serious in the Run view, and it fits a phone", async ({ app, page }) => {
  const run = new Run(page);
  await app.open(linkTo(`v_rcp_f32 v2, v9\n${DIVERGENT}`, "source=gfx1030 wave=64 view=run arg=zeros:64"));
  await run.press("Step", "Step", "Step", "Step", "Step");
  await page.getByText("Inputs").click();
  for (const [colorScheme, viewport] of [
    ["light", DESK],
    ["dark", PHONE],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    expect(await seriousFindings(page)).toEqual([]);
    await expect(run.button("Breakpoint")).toBeInViewport({ ratio: 1 });
  }
});

test("an emulator that does not arrive is reported, and tried again", async ({ page }) => {
  const run = new Run(page);
  await page.route("**/emulator_bg*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(linkTo("s_mov_b32 s0, 7", "view=run"));
  await expect(page.locator("#view").getByRole("alert").first()).toContainText("could not start");
  await page.unrouteAll();
  await run.keys("ControlOrMeta+Enter");
  await expect(run.status).toHaveText("Ended");
});
