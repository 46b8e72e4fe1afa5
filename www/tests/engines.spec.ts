/** What depends most on the browser, in Firefox and WebKit: typing, drafts, links and the clipboard. */

import { expect } from "@playwright/test";
import { LAYOUTS, TEXTS, typedInto } from "./composing";
import { expectTexts, test } from "./engines";
import { linkTo } from "./page";

test("typing keeps the line breaks in every layout, and no text is lost", async ({ tab }) => {
  const [lines, settled] = [
    () => expectTexts(tab, ".cm-line"),
    () => expectTexts(tab, "#playground[aria-busy=false]").toHaveLength(1),
  ];

  for (const [layout, size] of Object.entries(LAYOUTS)) {
    await tab.resize(size);
    for (const text of TEXTS) {
      await tab.open(linkTo(text.join("\n"), "source=gfx900 line=2"));
      await lines().toEqual(text);
      await tab.evaluate("document.querySelector('.cm-content').focus()");
      for (const key of ["End", "ArrowRight"] as const) {
        await settled();
        await tab.press(key);
        // The browser writes this into the page itself, as it does for an input method.
        await tab.evaluate("document.execCommand('insertText', false, '1')");
      }
      await tab.press("End");
      await tab.press("Enter");
      await tab.type(`; ${layout}`);
      await lines().toEqual([...typedInto(text), `; ${layout}`]);
    }
  }

  await test.step("a reload and a replacement keep the text", async () => {
    await tab.reload();
    await expectTexts(tab, ".cm-line:last-child").toEqual(["; desk"]);
    await settled();
    await tab.evaluate("document.querySelector('.cm-content').focus()");
    await tab.selectAll();
    await tab.type("s_endpgm");
    await expectTexts(tab, ".row .hex").toContain("bf810000");
    await tab.reload();
    await lines().toEqual(["s_endpgm"]);
    await tab.click("[popovertarget=examples-menu]");
    await expectTexts(tab, ".draft").toHaveLength(Object.keys(LAYOUTS).length * TEXTS.length + 1);
  });

  await test.step("a program runs", async () => {
    await tab.open(linkTo("s_mul_i32 s0, s1, 6", "view=run set=s1=7"));
    await expectTexts(tab, ".toolbar [role=status]").toEqual(["Before line 1"]);
    await tab.click(".toolbar .primary");
    await expect
      .poll(() => tab.evaluate("Number(document.querySelector('.scalars .changed input')?.value)"))
      .toBe(42);
  });

  await test.step("Share copies a link that opens", async () => {
    await tab.click("#actions > .primary");
    await expectTexts(tab, ".toast").toEqual(["Link copied."]);
    const link = await tab.evaluate("location.href");
    await tab.open(linkTo("s_nop 0"));
    await lines().toEqual(["s_nop 0"]);
    await tab.open(`${link}>。`);
    await lines().toEqual(["s_mul_i32 s0, s1, 6"]);
  });
});
