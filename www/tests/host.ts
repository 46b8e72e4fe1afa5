/** A plain static host on this machine, whose files a test can replace and which it can switch off. */

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { test as base, type Page } from "@playwright/test";

type Files = Map<string, Buffer | string>;

export const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export class Host {
  readonly types = { ...TYPES };
  readonly headers: Record<string, string> = { "Cache-Control": "no-store" };
  origin = "";
  private readonly sites = new Map<string, Files>();
  private readonly server = createServer(({ url = "" }, response) => {
    const path = url.replace(/\?.*/, "").replace(/\/$/, "/index.html");
    const found = [...this.sites].map(
      ([root, files]) => path.startsWith(root) && files.get(path.slice(root.length)),
    );
    const body = found.find(Boolean);
    const type = this.types[extname(path)] ?? "application/octet-stream";
    if (body) response.writeHead(200, { ...this.headers, "Content-Type": type }).end(body);
    else response.writeHead(404).end();
  });

  async start(): Promise<void> {
    await new Promise<void>((resolve) => this.server.listen(0, "127.0.0.1", resolve));
    this.origin = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** Replaces all that is under `root`, and returns its URL. */
  publish(root: string, files: Files = release("one")): string {
    this.sites.set(root, files);
    return this.origin + root;
  }

  /** Publishes someone else's page. It is on `localhost`, which is another site than 127.0.0.1. */
  publishPage(body: string): string {
    const page = `<!doctype html><html lang="en"><title>Course</title><main>${body}</main>`;
    return this.publish("/course/", new Map([["index.html", page]])).replace("127.0.0.1", "localhost");
  }
}

/** dist/ as a release in which every asset has changed its name. Its `html` has the class `name`. */
export function release(name: string): Files {
  const assets = readdirSync("dist/assets");
  const rename = (text: string): string =>
    assets.reduce((renamed, asset) => renamed.replaceAll(asset, `${name}-${asset}`), text);
  const files = ["index.html", "service-worker.js", ...assets.map((asset) => `assets/${asset}`)];
  return new Map(
    files.map((file): [string, Buffer | string] => {
      const content = readFileSync(`dist/${file}`);
      if (!/\.(html|js|css)$/.test(file)) return [rename(file), content];
      const text = rename(`${content}`)
        .replace("<html", `$& class="${name}"`)
        .replace('{"id":"', `$&${name}`);
      return [rename(file), text];
    }),
  );
}

export const test = base.extend<{ host: Host; pageWithoutStorage: Page }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const host = new Host();
    await host.start();
    await use(host);
    host.stop();
  },

  /** In a browser whose settings forbid sites to keep any data. */
  pageWithoutStorage: async ({ playwright }, use, testInfo) => {
    const profile = testInfo.outputPath("profile");
    mkdirSync(`${profile}/Default`, { recursive: true });
    const preferences = { profile: { default_content_setting_values: { cookies: 2 } } };
    writeFileSync(`${profile}/Default/Preferences`, JSON.stringify(preferences));
    // The headless shell reads no preferences.
    const options = { channel: "chromium", executablePath: process.env.GFXASM_CHROMIUM || undefined };
    const context = await playwright.chromium.launchPersistentContext(profile, options);
    await use(await context.newPage());
    await context.close();
  },
});
