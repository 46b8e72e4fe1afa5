import type { Page } from "@playwright/test";
import { release, test } from "./host";
import { App, expect } from "./page";
import { Run } from "./run";

test.use({ serviceWorkers: "allow" });

const PAGES = ["Reference", "Differences", "Course", "Playground"];

/** The releases in the browser's caches, each as its path and its name. */
async function cachedReleases(page: Page): Promise<string[]> {
  const names = await page.evaluate(() => caches.keys());
  return names.map((name) => name.replace(/^gfxasm http:..[^/]*(.*)\w{12}$/, "$1")).sort();
}

/** Waits until the service worker of the page's own path and release is in charge. */
async function installed(page: Page): Promise<void> {
  const isInstalled = async (): Promise<boolean> => {
    const script = new URL("service-worker.js", location.href).href;
    const registration = await navigator.serviceWorker.getRegistration();
    const isCached = await caches.match(document.querySelector("script")?.src ?? "");
    const isSettled =
      !registration?.installing && !registration?.waiting && registration?.active?.state === "activated";
    return Boolean(isCached) && isSettled && navigator.serviceWorker.controller?.scriptURL === script;
  };
  await expect.poll(() => page.evaluate(isInstalled)).toBe(true);
}

async function visit(page: Page, url: string): Promise<App> {
  const app = new App(page);
  await app.open(url);
  await installed(page);
  return app;
}

async function expectEveryPageToWork(app: App): Promise<void> {
  for (const name of PAGES) {
    const link = app.page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name });
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
    await app.settled();
    await expect(app.page.getByRole("heading", { level: 1 })).not.toContainText(/could not|not found/i);
  }
  await expect(app.hex(1).first()).toBeVisible();
  await expect(app.page.locator(".notice")).toHaveCount(0);
}

test("the site works at the root of a host that gives the wasm a wrong type", async ({ page, host }) => {
  host.types[".wasm"] = "text/plain";
  const app = await visit(page, `${host.publish("/")}index.html?from=elsewhere`);
  await expectEveryPageToWork(app);
  const icon = await page.locator("link[rel=icon]").evaluate((link: HTMLLinkElement) => link.href);
  expect((await page.request.get(icon)).ok()).toBe(true);
  await expect(page.locator('meta[property="og:description"]')).toHaveAttribute("content", /every bit/);
  host.stop();
  await app.reload();
  await expect(app.hex(1).first()).toBeVisible();
});

test("after one visit, every page works with the host gone", async ({ page, context, host }) => {
  const url = host.publish("/a/b%20c/");
  await visit(page, url);
  await page.close();
  host.stop();
  const app = new App(await context.newPage());
  await app.open(`${url}#/lessons/anatomy`);
  await expect(app.page.locator(".snippet .hex").first()).toHaveText("02060501");
  await expectEveryPageToWork(app);
  const run = new Run(app.page);
  await run.example("SAXPY");
  await expect(run.status).toHaveText("Ended");
  await app.show("Kernel");
  await expect(app.page.locator(".occupancy")).toContainText("10 of 10 waves");
  await app.open(`${url}#/exercises/scale-and-add`);
  await app.press("Check");
  await expect(app.page.locator(".outcome")).toContainText("Not yet: 0 of 2 cases");
});

test("a reload brings a new release, and an old tab goes on working", async ({ page, context, host }) => {
  // As GitHub Pages does, the host lets the browser keep the old page for a while.
  host.headers["Cache-Control"] = "max-age=600";
  const url = host.publish("/gfxasm/");
  const old = await visit(page, url);
  const app = await visit(await context.newPage(), url);
  await app.paste("s_nop 5");

  for (const name of ["two", "three"]) {
    host.publish("/gfxasm/", release(name));
    await app.reload();
    await expect(app.page.locator("html")).toHaveClass(name);
    await installed(app.page);
  }
  await expect.poll(() => cachedReleases(page)).toEqual(["/gfxasm/ one", "/gfxasm/ three"]);
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  await page.bringToFront();
  await expectEveryPageToWork(old);
  await expect(page.locator("html")).toHaveClass("one");

  host.stop();
  await app.reload();
  await expect(app.page.locator("html")).toHaveClass("three");
  await expect(app.hex(1, "gfx900")).toHaveText("bf800005");
});

test("a release that arrives in part leaves the one before it whole", async ({ page, host }) => {
  const app = await visit(page, host.publish("/"));
  host.publish("/", new Map([...release("two")].filter(([file]) => !file.endsWith(".wasm"))));
  await page.evaluate(async () => {
    const { installing } = (await (
      await navigator.serviceWorker.ready
    ).update()) as unknown as ServiceWorkerRegistration;
    while (installing && installing.state !== "redundant") await new Promise(requestAnimationFrame);
  });
  host.stop();
  await app.reload();
  await expect(page.locator("html")).toHaveClass("one");
  await expectEveryPageToWork(app);
});

test("two copies on one origin keep their own releases and drafts", async ({ page, host }) => {
  const copies = [
    { url: host.publish("/a/"), name: "three", text: "s_nop 1" },
    { url: host.publish("/a/next/", release("two")), name: "two", text: "s_nop 2" },
  ];
  for (const { url, text } of copies) {
    const app = await visit(page, url);
    await expect(app.editor).toContainText("s_endpgm");
    await app.paste(text);
  }
  await visit(page, host.publish("/a/", release("three")));
  await expect.poll(() => cachedReleases(page)).toEqual(["/a/ three", "/a/next/ two"]);

  host.stop();
  for (const { url, name, text } of copies.toReversed()) {
    const app = new App(page);
    await app.open(url);
    await expect(page.locator("html")).toHaveClass(name);
    await expect(app.lines).toHaveText([text]);
  }
});

test("where WebAssembly is forbidden, every page says so", async ({ page, host }) => {
  host.headers["Content-Security-Policy"] = "script-src 'self'";
  await page.goto(`${host.publish("/")}#/lessons/wave32`);
  await expect(page.getByRole("main")).toContainText("s_and_saveexec_b32");
  for (const name of PAGES) {
    await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();
    await expect(page.getByText("needs WebAssembly")).toBeVisible();
  }
});

test("where storage is blocked, every page says so, and outlives its release", async ({
  pageWithoutStorage: page,
  host,
}) => {
  const app = new App(page);
  const pagesRequested = page.waitForResponse(/assets\/one-page/);
  await app.open(host.publish("/"));
  await pagesRequested;
  await page.waitForLoadState("networkidle");
  host.publish("/", release("two"));
  for (const name of PAGES) {
    await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();
    await expect(page.getByText("storage is switched off")).toBeVisible();
  }
  await app.press("Dismiss");
  await expectEveryPageToWork(app);
});
