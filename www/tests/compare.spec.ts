import { LOOKS, seriousFindings } from "./looks";
import { codeObject, expect, fixture, linkTo, retype, test } from "./page";

const BEFORE = "f:\nv_add_u32 v0, v1, v2\ns_sleep 1\nv_mul_f32 v0, 2.0, v0\ns_endpgm";
const AFTER = "f: ; <b>größe\nv_add_nc_u32 v5, v6, v7\nv_mul_f32 v5, 4.0, v5\nv_nop\nv_nop\ns_endpgm";

test("two texts are compared, and a link and a draft keep both", async ({ app, page }) => {
  await app.open(linkTo(BEFORE, "source=gfx900"));
  await app.show("Compare");
  const second = page.getByRole("textbox", { name: "Second text" });
  const summary = page.locator(".difference").getByRole("status");
  await app.press("Copy the first text");
  await expect(summary).toHaveText("The same instructions.");
  await retype(second, AFTER);
  await app.pick("Processor of the second text", "gfx1010");
  const expectDifference = async (): Promise<void> => {
    await expect(summary).toHaveText("2 added, 1 removed, 1 changed.");
    await expect(page.locator(".second .opens").first()).toHaveText("gfx1010");
    await expect(page.locator(".removed code")).toHaveText(["s_sleep 1"]);
    await expect(page.locator(".changed code")).toHaveText([/2\.0/, /4\.0/]);
    await expect(page.locator(".figure", { hasText: "VGPRs" })).toHaveText("VGPRs3→8+5");
    await expect(second.locator(".token-comment")).toHaveText("; <b>größe");
  };
  await expectDifference();
  await page.getByRole("button", { name: "Next change" }).press("Enter");
  await expect(app.editor.locator(".cm-activeLine")).toHaveText("s_sleep 1");

  await app.reload();
  await expectDifference();
  await app.press("Share");
  await expect(page).toHaveURL(/#v1\./);
  const link = page.url();
  await app.open(linkTo("s_nop 0", "view=compare"));
  await expect(summary).toContainText("Give a second text");
  await app.open(link);
  for (const { colorScheme, viewport } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    await expectDifference();
    expect(await seriousFindings(page)).toEqual([]);
  }
});

test("a code object is compared with its source, and errors in the second text are shown", async ({
  app,
  page,
}) => {
  await app.open(linkTo("", "view=compare with=v_nope%20v0"));
  await expect(page.locator(".second .cm-lintRange-error")).toHaveText("v_nope");
  const summary = page.locator(".difference").getByRole("status");
  await expect(summary).toContainText("Lines with errors are left out");

  const file = (name: string, buffer: Buffer) => ({ name, buffer, mimeType: "application/octet-stream" });
  await page.locator(".second input[type=file]").setInputFiles(file("halve.hsaco", codeObject));
  await expect(page.locator(".difference .function").first()).toContainText("new, with");
  await page.locator(".opener input").setInputFiles(file("halve.s", fixture("clang-s.gfx906.txt")));
  await expect(summary).toHaveText("The same instructions.");
  await expect(page.locator(".pair")).toHaveCount(0);
  await page.getByRole("checkbox", { name: "Unchanged" }).check();
  await expect(page.locator(".pair.same").first()).toBeVisible();
});

test("a frozen draft with a second text opens whole", async ({ app, page }) => {
  const draft =
    '{"version":1,"saved":1,"text":"s_nop 0","settings":{"view":"compare"},"line":1,"second":{"text":"s_nop 1","source":"gfx1030","wave":64}}';
  await page.evaluate((draft) => {
    localStorage.setItem(`gfxasm ${location.pathname} draft.1-2`, draft);
    history.replaceState({ draft: "1-2" }, "");
  }, draft);
  await app.reload();
  await expect(page.locator(".changed code")).toHaveText(["s_nop 0", "s_nop 1"]);
  await expect(page.locator(".second .opens")).toHaveText(["gfx1030", "wave64"]);
});
