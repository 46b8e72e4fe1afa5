/** Runs in Chromium, Firefox and WebKit. */

import { expect } from "@playwright/test";
import { expectTexts, type Tab, test } from "./engines";
import { PHONE } from "./looks";
import { linkTo } from "./page";

/**
 * Presses Tab until such a control has the focus, and then Enter unless it is a field.
 * Firefox does not go round at the end of the page, so the way matters.
 */
async function tabTo(tab: Tab, name: string, way: "on" | "back" = "on") {
  const focused = "(({ ariaLabel, textContent }) => ariaLabel ?? textContent)(document.activeElement)";
  const isThere = async () => `${await tab.evaluate(focused)}`.startsWith(name);
  for (let presses = 0; presses < 80 && !(await isThere()); presses++)
    await (way === "on" ? tab.press("Tab") : tab.tabBack());
  expect(await isThere(), `the keyboard reaches ${name}`).toBe(true);
  if (!(await tab.evaluate("document.activeElement.matches('input, [role=textbox]')")))
    await tab.press("Enter");
}

test("the main jobs work by keyboard alone, at the width of a phone", async ({ tab }) => {
  const shows = (selector: string, text: string) =>
    expectTexts(tab, selector).toContainEqual(expect.stringContaining(text));
  const settled = () => expectTexts(tab, "main[aria-busy=false]:not([inert], [hidden])").toHaveLength(1);
  await tab.resize(PHONE);
  await tab.open(linkTo("ds_read_b32 v1, v0\nv_not_b32 v1, v1", "source=gfx900 line=2"));
  await shows(".problem", "may still be loading");
  await tabTo(tab, "add s_waitcnt");
  await shows(".row .hex", "bf8cc07f");
  await tabTo(tab, "Kernel", "back");
  await shows(".kernel .opens", "10 of 10 waves");
  await tabTo(tab, "Compare");
  await shows(".difference", "Give a second text");
  await tabTo(tab, "Copy the first text");
  await shows(".difference", "The same instructions");
  await tabTo(tab, "Run", "back");
  await shows(".standing", "Before line 1");
  await tabTo(tab, "Step");
  await shows(".standing", "Before line 2");

  await tabTo(tab, "Reference", "back");
  await shows("#page h1", "Reference");
  await settled();
  await tab.type("/popcount");
  await shows(".hits", "v_bcnt_u32_b32");
  await tabTo(tab, "Course", "back");
  await shows("#page h1", "Course");
  await tabTo(tab, "Encode two scalar");
  await shows(".given", "s_mov_b32");
  await tabTo(tab, "Answer");
  await tab.type("be830007 80008501");
  await tabTo(tab, "Check");
  await shows(".outcome", "Solved");
});
