import { DESK, PHONE, seriousFindings } from "./looks";
import { expect, FMA, linkTo, test } from "./page";

for (const colorScheme of ["light", "dark"] as const) {
  for (const viewport of [DESK, PHONE]) {
    test(`axe finds nothing serious: ${colorScheme}, ${viewport.width} px`, async ({ app, page }) => {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(viewport);
      await expect(app.inspector.locator(".bit").first()).toBeVisible();
      expect(await seriousFindings(page)).toEqual([]);

      await app.open(linkTo("v_mov_b32_dpp v0, v1 row_shr:1\nv_mov_b23 v0, v1\n.rept 2\ns_nop 0\n.endr"));
      await expect(app.inspector.locator(".lanes").first()).toBeVisible();
      await app.press("Export");
      expect(await seriousFindings(page)).toEqual([]);
    });
  }
}

test("the theme follows the system until one is chosen, which is remembered", async ({ app, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 23, 29)");
  await app.press("View");
  await page.getByRole("radio", { name: "Light" }).check();
  await app.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("at projector size the rows stay level with their lines", async ({ app, page }) => {
  await app.press("View");
  await page.getByRole("radio", { name: "Projector" }).check();
  await expect(app.editor).toHaveCSS("font-size", "19.5px");
  const offset = async () =>
    ((await app.cells(9).first().boundingBox())?.y ?? 0) - ((await app.lines.nth(8).boundingBox())?.y ?? 9);
  await expect.poll(offset).toBeCloseTo(0, 0);
});

test("on a phone, each line's encodings are stacked under it", async ({ app, page }) => {
  await page.setViewportSize(PHONE);
  await app.paste(`${FMA}\ns_endpgm`);
  const parts = [app.lines.first(), ...(await app.hex(1).all()), app.lines.last()];
  const tops = await Promise.all(parts.map(async (part) => (await part.boundingBox())?.y ?? 0));
  expect(new Set(tops).size).toBe(5);
  expect(tops).toEqual(tops.toSorted((a, b) => a - b));
  for (const part of [...(await app.hex(1).all()), page.getByRole("button", { name: "Share" })]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }
});

test("panes are resized by pointer and by keys, and stay so", async ({ app, page }) => {
  const handle = await page.getByRole("separator", { name: "Width" }).boundingBox();
  await page.mouse.move((handle?.x ?? 0) + 5, 400);
  await page.mouse.down();
  await page.mouse.move(720, 400);
  await page.mouse.up();
  const height = (await app.inspector.boundingBox())?.height ?? 0;
  await page.getByRole("separator", { name: "Height" }).press("ArrowUp");
  await app.reload();
  expect((await app.cells(1).first().boundingBox())?.x).toBeCloseTo(720, -1);
  expect((await app.inspector.boundingBox())?.height).toBeGreaterThan(height);
});

test("Tab reaches every control, and the editor does not trap it", async ({ app, page }) => {
  await expect(app.inspector.locator(".bit").first()).toBeVisible();
  const reached = [];
  for (let presses = 0; presses < 36; presses++) {
    await page.keyboard.press("Tab");
    reached.push(
      await page.evaluate(
        () =>
          document.activeElement?.ariaLabel ?? document.activeElement?.closest("button, label")?.textContent,
      ),
    );
  }
  const controls = ["Examples", "Open file", "Export", "View", "Share", "Kind of input", "Wave size"];
  controls.push("Processor of column 3", "Add a column", "Source", "Offsets", "Height of the inspector");
  expect(reached).toEqual(expect.arrayContaining([...controls, expect.stringContaining("flip bit 31")]));

  await page.getByRole("button", { name: "Examples" }).focus();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(app.editor).toContainText("y[i] += a * x[i]");
});

test("the security policy allows no inline code and no other host", async ({ app }) => {
  const policy = await app.page.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  expect(policy).toContain("default-src 'none'");
  const sources = policy?.split("; ").flatMap((directive) => directive.split(" ").slice(1));
  expect(new Set(sources)).toEqual(new Set(["'none'", "'self'", "'wasm-unsafe-eval'"]));
});

for (const [manner, kill] of [
  ["an error", "setTimeout(() => { throw new Error('killed by the test'); })"],
  ["no word", "setTimeout(() => close())"],
] as const) {
  test(`a worker that dies with ${manner} is replaced, and the text is intact`, async ({ app, page }) => {
    await app.paste("s_nop 1");
    await app.pick("Processor of column 1", "gfx600");
    await page.workers()[0]?.evaluate(kill);
    await expect(app.notices).toContainText("restarted");
    await app.editor.pressSequentially("2");
    await expect(app.lines).toHaveText(["s_nop 12"]);
    await expect(app.hex(1, "gfx600")).toHaveText("bf80000c");
  });
}

test("where the wasm does not load, the page says so and still shows the text", async ({ page }) => {
  await page.context().route("**/*.wasm", (route) => route.fulfill({ body: "not wasm" }));
  await page.goto("./");
  await expect(page.locator("#limits")).toContainText("needs WebAssembly");
  await expect(page.getByRole("textbox", { name: "Source" })).toContainText("s_endpgm");
});
