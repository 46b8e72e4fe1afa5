/** What `cargo xtask bench` hands to the scripts, and how they take and return samples. */

import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { JSHandle, Page } from "@playwright/test";

const SETTLING_MS = 10;
const KEY_DOWN_MS = 60;
/** With the time that a key is down, a quick typist's. It is still long enough for the completions to open. */
const PAUSE_MS = 50;
const KEYS: Record<string, string> = { "\n": "Enter", "\b": "Backspace" };

type Setting = "SOURCE" | "TENFOLD" | "LISTING" | "CODE" | "PROCESSOR" | "LLVM_MC" | "RUNS" | "SAMPLES";

export function setting(name: Setting): string {
  const value = process.env[`BENCH_${name}`];
  if (!value) throw new Error(`BENCH_${name} is not set: run this with \`cargo xtask bench\``);
  return value;
}

export const source = (): string => readFileSync(setting("SOURCE"), "utf8");
export const runs = (): number => Number(setting("RUNS"));

export function record(name: string, ...samples: number[]): void {
  appendFileSync(setting("SAMPLES"), samples.map((sample) => `${name}\t${sample}\n`).join(""));
}

/** An element, and its attribute that becomes "false" once a key's work is in the document. */
type Busy = [selector: string, attribute: string];
const ROWS: Busy = ["#playground", "data-awaits-rows"];

/** Presses a key, and gives the milliseconds from its event to the end of the frame that draws its result. */
export async function timeKey(page: Page, key: string, busy = ROWS): Promise<number> {
  const timer = await page.evaluateHandle(([selector, attribute]) => {
    const main = document.querySelector(selector) as HTMLElement;
    let start = 0;
    const pressed = (event: KeyboardEvent): void => {
      start = event.timeStamp;
    };
    addEventListener("keydown", pressed, { capture: true });
    const time = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (start === 0 || main.getAttribute(attribute) !== "false") return;
        observer.disconnect();
        removeEventListener("keydown", pressed, { capture: true });
        // An urgent task that is posted in a frame's callback is the first after the frame is painted.
        const stop = (): void => resolve(performance.now() - start);
        requestAnimationFrame(() => scheduler.postTask(stop, { priority: "user-blocking" }));
      });
      observer.observe(main, { attributeFilter: [attribute] });
    });
    return { time };
  }, busy);
  // Like a finger, it stays down for a while. That keeps this script's own calls out of the time.
  await setTimeout(SETTLING_MS);
  await page.keyboard.press(key, { delay: KEY_DOWN_MS });
  return timer.evaluate(({ time }) => time);
}

export async function timeTyping(page: Page, text: string): Promise<number[]> {
  const times = [];
  for (const key of text) {
    times.push(await timeKey(page, KEYS[key] ?? key));
    await page.waitForTimeout(PAUSE_MS);
  }
  return times;
}

/** Puts the cursor at the line's end, and lets the page come to rest. */
export async function goToLine(page: Page, line: number): Promise<void> {
  await page.keyboard.press("ControlOrMeta+Alt+g");
  await page.keyboard.type(`${line}\n`);
  await page.keyboard.press("End");
  await page.waitForTimeout(1000);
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
  await module.evaluate(async ({ default: init }) => {
    await init();
  });
  return module;
}
