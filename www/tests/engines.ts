/** One way to drive Chromium, an ordinary Firefox and WebKitGTK. Playwright drives only its own builds of the last two. */

import { spawn } from "node:child_process";
import { test as base, chromium, expect } from "@playwright/test";
import puppeteer, { type KeyInput, type LaunchOptions } from "puppeteer-core";
import { Builder, By, Key, type WebDriver } from "selenium-webdriver";

const KEYS = { End: Key.END, ArrowRight: Key.ARROW_RIGHT, Enter: Key.ENTER, Tab: Key.TAB };

export interface Tab {
  open(url: string): Promise<unknown>;
  reload(): Promise<unknown>;
  resize(size: { width: number; height: number }): Promise<unknown>;
  evaluate(expression: string): Promise<unknown>;
  press(key: keyof typeof KEYS): Promise<void>;
  type(text: string): Promise<void>;
  selectAll(): Promise<void>;
  tabBack(): Promise<void>;
  click(selector: string): Promise<void>;
}

type Use = (tab: Tab) => Promise<void>;

/** In the browser that the project is named after. */
export const test = base.extend<{ tab: Tab }>({
  tab: ({ baseURL }, use, { project, parallelIndex }) => {
    const { GFXASM_FIREFOX, GFXASM_CHROMIUM } = process.env;
    if (project.name === "webkit") return inWebKit(`${baseURL}`, parallelIndex, use);
    const options: LaunchOptions =
      project.name === "firefox"
        ? { browser: "firefox", executablePath: GFXASM_FIREFOX }
        : { executablePath: GFXASM_CHROMIUM || chromium.executablePath(), args: ["--no-sandbox"] };
    return inPuppeteer(options, `${baseURL}`, use);
  },
});

export function expectTexts(tab: Tab, selector: string) {
  const all = `[...document.querySelectorAll(${JSON.stringify(selector)})]`;
  return expect.poll(() => tab.evaluate(`${all}.map((one) => one.textContent)`));
}

async function inPuppeteer(options: LaunchOptions, site: string, use: Use): Promise<void> {
  const browser = await puppeteer.launch({ ...options, timeout: 90_000 });
  try {
    const page = await browser.newPage();
    const pressWith = async (modifier: KeyInput, key: KeyInput) => {
      await page.keyboard.down(modifier);
      await page.keyboard.press(key);
      await page.keyboard.up(modifier);
    };
    await use({
      open: (url) => page.goto(new URL(url, site).href),
      reload: () => page.reload(),
      resize: (size) => page.setViewport(size),
      evaluate: (expression) => page.evaluate(expression),
      press: (key) => page.keyboard.press(key),
      type: (text) => page.keyboard.type(text),
      selectAll: () => pressWith(process.platform === "darwin" ? "Meta" : "Control", "a"),
      tabBack: () => pressWith("Shift", "Tab"),
      click: (selector) => page.click(selector),
    });
  } finally {
    await browser.close();
  }
}

async function inWebKit(site: string, worker: number, use: Use): Promise<void> {
  const port = Number(new URL(site).port) + 1 + worker;
  // It cannot run without a screen. The process group lets the screen end with it.
  // Two that start at once would pick the same free screen.
  const command = ["--auto-servernum", `--server-num=${port}`, "WebKitWebDriver", `--port=${port}`];
  const server = spawn("xvfb-run", command, { detached: true, stdio: "ignore" });
  const url = `http://127.0.0.1:${port}`;
  try {
    await expect(() => fetch(`${url}/status`)).toPass({ timeout: 60_000 });
    const builder = new Builder().usingServer(url).withCapabilities({ browserName: "MiniBrowser" });
    const driver: WebDriver = await builder.build();
    const type = (text: string) => driver.actions().sendKeys(text).perform();
    await use({
      open: (url) => driver.get(new URL(url, site).href),
      reload: () => driver.navigate().refresh(),
      resize: (size) => driver.manage().window().setRect(size),
      evaluate: (expression) => driver.executeScript(`return ${expression}`),
      press: (key) => type(KEYS[key]),
      type,
      selectAll: () => driver.actions().keyDown(Key.CONTROL).sendKeys("a").keyUp(Key.CONTROL).perform(),
      tabBack: () => driver.actions().keyDown(Key.SHIFT).sendKeys(Key.TAB).keyUp(Key.SHIFT).perform(),
      click: (selector) => driver.findElement(By.css(selector)).click(),
    });
    await driver.quit();
  } finally {
    if (server.pid) process.kill(-server.pid);
  }
}
