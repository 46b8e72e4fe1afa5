/** `cargo xtask bench` runs the scripts here on the built site. They take samples, and judge nothing. */

import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config";

/** Each frame is drawn as soon as it is ready, so a time holds no wait for the display's next refresh. */
const args = ["--disable-frame-rate-limit", "--disable-gpu-vsync"];

export default defineConfig({
  ...tests,
  testDir: ".",
  outputDir: "../../target/playwright",
  workers: 1,
  use: { ...tests.use, ...tests.projects?.[0]?.use },
  timeout: 600_000,
  projects: [
    { name: "paced", testMatch: "*.bench.ts", testIgnore: "forms.bench.ts" },
    {
      name: "unpaced",
      testMatch: ["keys.bench.ts", "forms.bench.ts", "step.bench.ts"],
      use: { launchOptions: { ...tests.use?.launchOptions, args } },
    },
  ],
  webServer: [tests.webServer ?? []].flat().map((server) => ({
    ...server,
    cwd: "../..",
    // A server that is killed leaves Vite's lock behind, and the next row's would not start.
    gracefulShutdown: { signal: "SIGTERM", timeout: 5000 },
  })),
});
