import { seriousFindings } from "./looks";
import { App, expect, linkTo, test } from "./page";

const UNWAITED = "ds_read_b32 v1, v0\nds_read_b32 v2, v0 offset:4\nv_not_b32 v1, v1";

test("a missing wait is underlined as it is typed, fixed by one click, and silenced by a comment", async ({
  app,
  page,
}) => {
  await app.open(linkTo(`; größe 😀\n${UNWAITED}`, "source=gfx900"));
  const underline = page.locator(".cm-lintRange-warning");
  await expect(underline).toHaveText("v_not_b32 v1, v1");
  await underline.hover();
  await page.locator(".cm-tooltip").getByRole("button", { name: "add s_waitcnt lgkmcnt(1)" }).click();
  await expect(app.lines.nth(3)).toHaveText("s_waitcnt lgkmcnt(1)");
  await app.checked();
  await expect(underline).toHaveCount(0);

  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("\nv_not_b32 v2, v2 ");
  await expect(app.inspector.locator(".problem")).toContainText("ds_read_b32 on line 3");
  expect(await seriousFindings(page)).toEqual([]);
  await page.keyboard.type("; gfxasm: ignore");
  await app.checked();
  await expect(page.locator(".problems")).toBeHidden();
});

test("the keyboard finds a hazard far down and fixes it, and its rule has a page", async ({ app, page }) => {
  const hazard = "v_readfirstlane_b32 s0, v0\nv_readlane_b32 s1, v1, s0";
  await app.open(linkTo(`${"s_nop 0\n".repeat(3000)}${hazard}`, "source=gfx900"));
  await expect(page.getByRole("button", { name: "1 warning" })).toBeVisible();
  await app.editor.press("F8");
  await app.inspector.getByRole("link", { name: "The rule" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("sgpr_then_lane_select");
  await page.goBack();
  await app.editor.press("ControlOrMeta+.");
  await expect(app.hex(3002, "gfx900")).toHaveText("bf800003");
  await expect(page.locator(".problems")).toBeHidden();
});

test("a column marks where its processor needs a wait state", async ({ app, page }) => {
  const text = "; größe\nv_mov_b32 v0, 1\nv_mov_b32_dpp v1, v0 row_shr:1";
  await app.open(linkTo(text, "source=gfx1030 columns=gfx900,gfx1030 line=3"));
  await expect(page.locator(".note.warning")).toHaveText(["needs s_nop 1 first"]);
  await expect(app.cells(3, "gfx900")).toContainText("needs s_nop 1");
  await expect(app.inspector).toContainText("On gfx900");
  await expect(page.locator(".problems")).toBeHidden();
});

test("the columns do not wait for the checks, and checks that do not arrive are reported", async ({
  page,
}) => {
  const app = new App(page);
  const refusal = new Promise<() => Promise<void>>((resolve) => {
    void page.route("**/emulator_bg*.wasm", (route) => resolve(() => route.fulfill({ status: 404 })));
  });
  await app.open(linkTo(UNWAITED, "source=gfx900"));
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.type("\ns_endpgm");
  await expect(app.hex(4, "gfx900")).toHaveText("bf810000");

  await page.route("**/emulator_bg*.wasm", (route) => route.fulfill({ status: 404 }));
  await (await refusal)();
  await expect(page.locator(".reason")).toContainText("Not checked");
  await page.unrouteAll();
  await page.keyboard.type(" ");
  await expect(page.getByRole("button", { name: "1 warning" })).toBeVisible();
  await expect(page.locator(".reason")).not.toContainText("Not checked");
});
