/** The Run view, or "Try it", driven as a person would drive it. */

import { expect, type Locator, type Page } from "@playwright/test";

export class Run {
  constructor(private readonly page: Page) {}

  async show(): Promise<void> {
    await this.page
      .getByRole("group", { name: "View of the text" })
      .getByRole("button", { name: "Run" })
      .click();
    await this.settled();
  }

  /** Opens an example and runs it, with its one button. */
  async example(title: string): Promise<void> {
    await this.page.getByRole("button", { name: "Examples" }).click();
    await this.page.locator(".example", { hasText: title }).getByRole("button", { name: "Run" }).click();
    await this.settled();
  }

  async settled(): Promise<void> {
    await expect(this.page.locator("#view .run")).toHaveAttribute("data-busy", "false");
  }

  async press(...names: string[]): Promise<void> {
    for (const name of names) {
      await this.button(name).click();
      await this.settled();
    }
  }

  async keys(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settled();
  }

  button(name: string): Locator {
    return this.page.locator(".toolbar").getByRole("button", { name, exact: true });
  }

  get status(): Locator {
    return this.page.locator(".toolbar").getByRole("status");
  }

  get tally(): Locator {
    return this.page.locator(".toolbar small");
  }

  get notes(): Locator {
    return this.page.locator(".notes p");
  }

  get pseudocode(): Locator {
    return this.page.getByRole("group", { name: "Pseudocode" });
  }

  /** The cells near the screen of the row whose name is given, in a table of registers, exports or memory. */
  cells(table: string, name: string): Locator {
    const head = this.page.locator("b").getByText(name, { exact: true });
    return this.page.getByRole("grid", { name: table }).locator("tr", { has: head }).locator("td");
  }

  lanes(register: string): Locator {
    return this.cells("Vector registers", register);
  }

  /** A register in all lanes, for which its table has to be scrolled. */
  allLanes(register: string): Promise<string[]> {
    return this.lanes(register)
      .first()
      .evaluate(async (cell) => {
        const [row, scroller, texts] = [cell.parentElement, cell.closest(".values"), [] as string[]];
        if (!row || !scroller) return texts;
        for (let left = scroller.scrollWidth; left > -500; left -= 500) {
          scroller.scrollLeft = left;
          await new Promise(requestAnimationFrame);
          for (const one of row.querySelectorAll("td")) texts[Number(one.ariaColIndex) - 2] = one.textContent;
        }
        return texts;
      });
  }

  scalar(name: string): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  async from(byte: number): Promise<void> {
    await this.page.getByRole("spinbutton", { name: "From byte" }).fill(`${byte}`);
  }

  async format(of: "registers" | "memory", name: string): Promise<void> {
    await this.page.getByRole("radiogroup", { name: of }).getByRole("radio", { name }).check();
  }
}

/** What `value` gives for each of so many lanes, as the page writes a float. */
export function floats(count: number, value: (lane: number) => number): string[] {
  return Array.from({ length: count }, (_, lane) => `${value(lane)}`.replace(/^-?\d+$/, "$&.0"));
}
