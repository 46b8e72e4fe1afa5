/** What `cargo xtask bench` hands to the scripts, and how they take and return samples. */

import { appendFileSync, readFileSync } from "node:fs";
import type { JSHandle, Page } from "@playwright/test";

export function setting(name: "SOURCE" | "CODE" | "PROCESSOR" | "LLVM_MC" | "RUNS" | "SAMPLES"): string {
  const value = process.env[`BENCH_${name}`];
  if (!value) throw new Error(`BENCH_${name} is not set: run this with \`cargo xtask bench\``);
  return value;
}

export const source = (): string => readFileSync(setting("SOURCE"), "utf8");
export const runs = (): number => Number(setting("RUNS"));

export function record(name: string, ...samples: number[]): void {
  appendFileSync(setting("SAMPLES"), samples.map((sample) => `${name}\t${sample}\n`).join(""));
}

/** Presses a key, and gives the milliseconds from its event to the end of the frame that draws its rows. */
export async function timeKey(page: Page, key: string): Promise<number> {
  const timer = await page.evaluateHandle(() => {
    const main = document.getElementById("playground") as HTMLElement;
    let start = 0;
    const pressed = (event: KeyboardEvent): void => {
      start = event.timeStamp;
    };
    addEventListener("keydown", pressed, { capture: true });
    const time = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (start === 0 || main.ariaBusy !== "false") return;
        observer.disconnect();
        removeEventListener("keydown", pressed, { capture: true });
        // A message that is posted in a frame's callback arrives when the frame has been painted.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now() - start);
        requestAnimationFrame(() => port2.postMessage(undefined));
      });
      observer.observe(main, { attributeFilter: ["aria-busy"] });
    });
    return { time };
  });
  await page.keyboard.press(key);
  return timer.evaluate(({ time }) => time);
}

type Module = typeof import("../../web/pkg/gfxasm");

/** The shipped wasm module by itself, in an empty page. */
export async function loadModule(page: Page): Promise<JSHandle<Module>> {
  await page.route("**/pkg/", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route(/\/pkg\/.+/, (route) =>
    route.fulfill({ path: `web/pkg/${route.request().url().split("/").at(-1)}` }),
  );
  await page.goto("pkg/");
  const module = await page.evaluateHandle<Module>(`import("./gfxasm.js")`);
  await module.evaluate(
    async ({ default: init, supplyProse }, prose) => {
      await init();
      supplyProse(prose);
    },
    readFileSync("web/pkg/prose.txt", "utf8"),
  );
  return module;
}
