/** What the browser tests share: the page, driven as a person would drive it. */

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

export const FMA = "v_fma_f32 v1, -v1, s2, 1.0";

export class App {
  constructor(readonly page: Page) {}

  async open(url = "./"): Promise<void> {
    await this.page.goto(url);
    await this.settled();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.settled();
  }

  /** Waits until the rows answer to the present text and settings. */
  async settled(): Promise<void> {
    await expect(this.page.getByRole("main")).toHaveAttribute("aria-busy", "false");
  }

  /** Waits until the checks do, too. */
  async checked(): Promise<void> {
    await expect(this.page.getByRole("main")).toHaveAttribute("data-checked", "true");
  }

  async show(view: string): Promise<void> {
    await this.page
      .getByRole("group", { name: "View of the text" })
      .getByRole("button", { name: view })
      .click();
  }

  get editor(): Locator {
    return this.page.getByRole("textbox", { name: "Source" });
  }

  get lines(): Locator {
    return this.page.locator(".cm-line");
  }

  get inspector(): Locator {
    return this.page.getByRole("region", { name: "Inspector" });
  }

  get notices(): Locator {
    return this.page.locator("#notices");
  }

  /** Replaces the whole text, through the clipboard. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor.press("ControlOrMeta+a");
    await this.editor.press("ControlOrMeta+v");
    await this.settled();
  }

  async pick(picker: string, value: string): Promise<void> {
    await this.page.getByRole("combobox", { name: picker }).selectOption(value);
    await this.settled();
  }

  async press(...buttons: string[]): Promise<void> {
    for (const name of buttons) await this.page.getByRole("button", { name }).click();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The cells of a line, counted from 1: of all columns, or of one. */
  cells(line: number, target?: string): Locator {
    return this.page.locator(`.row[data-line="${line}"] .cell${target ? `[data-target="${target}"]` : ""}`);
  }

  hex(line: number, target?: string): Locator {
    return this.cells(line, target).locator(".hex");
  }

  head(target: string): Locator {
    return this.page.locator(`.head[data-target="${target}"]`);
  }

  get sourceHead(): Locator {
    return this.page.locator(".head.source .opens");
  }

  /** The dwords on show in the source's column. */
  async sourceDwords(): Promise<string[]> {
    const target = await this.sourceHead.nth(1).innerText();
    const cells = await this.page.locator(`.cell[data-target="${target}"] .hex`).allTextContents();
    return cells.flatMap((cell) => cell.split(" "));
  }

  field(target: string, name: string): Locator {
    return this.inspector.locator(`[data-target="${target}"] .field[data-name="${name}"]`);
  }
}

/** Every test also fails on an uncaught error, a breach of the security policy, or a request to another host. */
export const test = base.extend<{ app: App }>({
  app: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => error.message !== "killed by the test" && faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(`${baseURL}`) || faults.push(request.url()));
    const app = new App(page);
    await app.open();
    await use(app);
    expect(faults).toEqual([]);
  },
});

/** A link made by the documented format, with none of the product's code. */
export function linkTo(text: string, settings = ""): string {
  return `./#v1.${deflateSync(`${settings}\n${text}`).toString("base64url")}`;
}

export function fixture(name: string): Buffer {
  return readFileSync(new URL(`../../crates/core/tests/pastes/${name}`, import.meta.url));
}

/** The sample clang-s.gfx906.txt, assembled by llvm-mc 22 and linked by `ld.lld -shared`. */
export const codeObject = readFileSync(new URL("halve.hsaco", import.meta.url));

export function dwordsOf(name: string): string[] {
  return fixture(name).toString().trim().split(/\s+/);
}

/** Replaces an editor's text. `fill` would select by script, which the editor may undo just after it gets the focus. */
export async function retype(editor: Locator, text: string): Promise<void> {
  await editor.press("ControlOrMeta+a");
  // Chromium gives the text the style of what it replaces, which the security policy refuses.
  await editor.press("Backspace");
  await editor.page().keyboard.insertText(text);
}
