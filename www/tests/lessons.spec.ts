import { LOOKS, PHONE, seriousFindings } from "./looks";
import { expect, retype, test } from "./page";

test("every lesson and exercise opens, and each leads to the next", async ({ app, page }) => {
  test.slow();
  await page.getByRole("link", { name: "Course" }).click();
  await app.settled();
  const titles = await page.locator(".contents a").allTextContents();
  expect(titles).toHaveLength(32);
  await expect(page.getByRole("link", { name: `Start: ${titles[0]}` })).toBeVisible();
  for (const title of titles) {
    await page.getByRole("link", { name: title }).last().click();
    await expect(page.getByRole("heading", { name: title, level: 1 })).toBeFocused();
    await expect(page).toHaveTitle(`${title} · gfxasm`);
    await expect(page.locator(".snippet:not(.bench, :has(.hex, .decoded))")).toHaveCount(0);
    await expect(page.locator(".question, .bench").first()).toBeVisible();
  }
  await page.goBack();
  await expect(page.locator(".neighbours")).toBeInViewport();

  await app.open("./#/lessons/nothing");
  await expect(page.getByRole("main")).toContainText("There is no lesson called nothing.");
});

test("a snippet is live, keeps its edits, and opens in the playground", async ({ app, page }) => {
  await app.paste("s_nop 7");
  await app.open("./#/lessons/anatomy");
  const snippet = page.locator(".snippet").first();
  const [editor, hex] = [snippet.getByRole("textbox"), snippet.locator(".hex")];
  await expect(hex).toHaveText("02060501");
  await editor.press("End");
  await editor.pressSequentially("0");
  await expect(hex).toHaveText("02062901");
  await snippet.getByRole("button", { name: "flip bit 0," }).click();
  await expect(editor).toHaveText(/v_add_f32\w* v3, v0, v20/);

  await page.getByRole("link", { name: "Playground", exact: true }).click();
  await expect(app.hex(1, "gfx900")).toHaveText("bf800007");
  await page.goBack();
  await expect(hex).toHaveText("02062900");
  await snippet.getByRole("link", { name: "Open in the playground" }).click();
  await expect(app.hex(1).first()).toHaveText("02062900");
  await page.goBack();

  for (const key of ["ControlOrMeta+a", "Backspace"]) await editor.press(key);
  await editor.pressSequentially("v_add_f23 <b>");
  await expect(snippet.locator(".problem")).toContainText("v_add_f23");
  await snippet.getByRole("button", { name: "Reset" }).click();
  await expect(hex).toHaveText("02060501");
  await snippet.getByRole("link", { name: "v_add_f32" }).click();
  await expect(page).toHaveTitle("v_add_f32 · gfxasm");
});

test("a question shows nothing until a prediction is made, and then marks it", async ({ app, page }) => {
  await app.open("./#/lessons/constants");
  const question = page.locator(".question").first();
  await question.getByRole("button", { name: "Check" }).click();
  await expect(question.locator(".hex")).toHaveCount(0);
  await expect(question).not.toContainText("code 248");

  for (const group of await question.getByRole("group").all())
    await group.getByLabel("4", { exact: true }).check();
  await question.getByRole("button", { name: "Check" }).click();
  await expect(question.locator(".verdict")).toHaveText("Right on 2 of 3 processors.");
  await expect(question.locator(".verdict")).toBeFocused();
  await expect(question.locator("fieldset p")).toHaveText(["The assembler says: 8", "Right", "Right"]);
  await expect(question.locator(".hex")).toHaveText(["100002ff 3e22f983", "0a0002f8", "100002f8"]);
  await expect(question).toContainText("code 248");
});

test("cells stay level with their lines, and go under them on a phone", async ({ app, page }) => {
  await app.open("./#/lessons/scalar-memory");
  const snippet = page.locator(".snippet").last();
  const gap = async (edge: "top" | "bottom") => {
    await snippet.scrollIntoViewIfNeeded();
    const parts = [snippet.locator(".cm-line").nth(2), snippet.locator(".row").nth(2)];
    const edges = parts.map((part) =>
      part.evaluate((element, edge) => element.getBoundingClientRect()[edge], edge),
    );
    const [line = 0, row = 9] = await Promise.all(edges);
    return Math.abs(line - row);
  };
  await expect.poll(() => gap("top")).toBeLessThan(1);
  await expect(snippet.locator(".row").nth(2)).toBeVisible();
  await page.setViewportSize(PHONE);
  await expect.poll(() => gap("bottom")).toBeLessThan(1);
  await expect.poll(() => gap("top")).toBeGreaterThan(20);
  expect(await page.locator("#page").evaluate((frame) => frame.scrollWidth - frame.clientWidth)).toBe(0);
});

test("axe finds nothing serious in a lesson, in both themes and at both widths", async ({ app, page }) => {
  await app.open("./#/lessons/names-of-add");
  const question = page.locator(".question").last();
  for (const radio of await question.getByLabel("4", { exact: true }).all()) await radio.check();
  await question.getByRole("button", { name: "Check" }).click();
  await expect(question.locator(".bit").first()).toBeVisible();
  for (const { colorScheme, viewport } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    expect(await seriousFindings(page)).toEqual([]);
  }
});

test("a snippet steps by key, draws its banks, and runs again after an edit", async ({ app, page }) => {
  await app.open("./#/lessons/lds");
  const snippet = page.locator(".snippet").last();
  const [editor, footprint] = [
    snippet.getByRole("textbox", { name: "Snippet" }),
    snippet.locator(".footprint"),
  ];
  await expect(snippet.locator(".standing")).toContainText("Before line 1");
  await editor.press("F10");
  await expect(footprint).toContainText("2 turns of the 32 banks, with no conflict.");
  await expect(footprint.locator("i")).toHaveCount(64);
  await expect(page.locator(".snippet .standing").first()).toContainText("Before line 1");

  await retype(editor, "v_lshlrev_b32 v1, 4, v0\nds_read_b32 v2, v1");
  await editor.press("F10");
  await expect(footprint).toContainText("8 turns of the 32 banks, where 2 would do");
  await footprint.getByTitle("Bank 4: lane 9", { exact: true }).click();
  await expect(snippet.locator(".next header")).toContainText("in lane 9");
  for (const { colorScheme, viewport } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    expect(await seriousFindings(page)).toEqual([]);
  }
  await snippet.getByRole("link", { name: "Open in the playground" }).click();
  await expect(page.locator("#view .standing")).toContainText("Before line 1");
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(3);
});

test("any snippet can be run, a prediction is marked by running, and a warning mends", async ({
  app,
  page,
}) => {
  await app.open("./#/lessons/anatomy");
  const plain = page.locator(".snippet").first();
  await plain.getByRole("button", { name: "Run" }).click();
  await plain.getByRole("button", { name: "Step", exact: true }).click();
  await expect(plain.locator(".standing")).toContainText("Ended");

  await app.open("./#/lessons/coalescing");
  const question = page.locator(".question");
  await question.getByLabel("4", { exact: true }).check();
  await question.getByRole("button", { name: "Check" }).click();
  await expect(question.locator("fieldset p")).toHaveText("The answer is 5");

  await app.open("./#/lessons/missing-wait");
  const flawed = page.locator(".snippet").first();
  await flawed.getByRole("button", { name: "add s_waitcnt vmcnt(0)" }).click();
  await expect(flawed.locator(".cm-line")).toHaveCount(4);
  await expect(flawed.locator(".problem")).toHaveCount(0);

  await app.open("./#/lessons/occupancy");
  const small = page.locator(".snippet").first();
  await retype(small.getByRole("textbox"), "v_mov_b32 v24, 0");
  await expect(small.locator(".occupancy")).toContainText("9 of 10 waves");
});
