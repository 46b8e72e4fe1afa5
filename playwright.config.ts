import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";

const { GFXASM_CHROMIUM, GFXASM_HEADLESS_SHELL } = process.env;
const port = Number(process.env.GFXASM_TEST_PORT ?? 4178);
// The tests run under a sub-path, so that an absolute URL in the site fails them.
const path = "/some/path/";
const url = `http://127.0.0.1:${port}${path}`;

export default defineConfig({
  testDir: "www/tests",
  outputDir: "target/playwright",
  forbidOnly: true,
  fullyParallel: true,
  workers: Math.max(2, Math.floor(availableParallelism() / 2)),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    baseURL: url,
    viewport: { width: 1440, height: 900 },
    // The tests of hosting allow them.
    serviceWorkers: "block",
    launchOptions: { executablePath: GFXASM_HEADLESS_SHELL || GFXASM_CHROMIUM || undefined },
  },
  projects: [
    {
      name: "chromium",
      testIgnore: "engines.spec.ts",
      use: { permissions: ["clipboard-read", "clipboard-write"] },
    },
    { name: "firefox", testMatch: ["engines.spec.ts", "keyboard.spec.ts"] },
    { name: "webkit", testMatch: ["engines.spec.ts", "keyboard.spec.ts"] },
  ],
  webServer: { command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort --base ${path}`, url },
});
