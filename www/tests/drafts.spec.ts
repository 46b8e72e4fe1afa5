/** No text that the user made is lost. */

import type { Page } from "@playwright/test";
import { App, expect, linkTo, test } from "./page";

const titles = (page: Page) => page.locator(".draft .item span");

async function storedTexts(page: Page): Promise<string[]> {
  const stored = await page.evaluate(() => Object.entries(localStorage));
  return stored.filter(([key]) => key.includes(" draft.")).map(([, draft]) => JSON.parse(draft).text);
}

test("a text that is replaced stays a draft, once", async ({ app, page }) => {
  await app.paste("s_nop 1");
  await app.paste("s_nop 2");
  for (const key of ["z", "Shift+Z", "z", "Shift+Z"]) await app.editor.press(`ControlOrMeta+${key}`);
  await app.paste("s_nop 3");
  await app.reload();
  await expect(app.lines).toHaveText(["s_nop 3"]);
  expect((await storedTexts(page)).sort()).toEqual(["s_nop 1", "s_nop 2", "s_nop 3"]);
});

test("a setting on a link survives a reload, and makes no draft", async ({ app, page }) => {
  await app.open(linkTo("s_nop 1"));
  await expect(app.lines).toHaveText(["s_nop 1"]);
  await page.getByLabel("Offsets").check();
  await app.reload();
  await expect(page.getByLabel("Offsets")).toBeChecked();
  expect(await storedTexts(page)).toEqual([]);
});

test("new drafts push out no old one", async ({ app, page }) => {
  await page.evaluate(() => {
    for (let saved = 0; saved < 60; saved++) {
      const draft = { version: 1, saved, text: `s_nop ${saved}` };
      localStorage.setItem(`gfxasm /some/path/ draft.${saved}`, JSON.stringify(draft));
    }
  });
  await app.paste("s_endpgm");
  await app.press("Examples");
  await expect(titles(page)).toHaveCount(61);
});

test("a deleted draft can be restored", async ({ app, page }) => {
  await app.paste("s_nop 1");
  await app.press("Examples", "Delete the draft s_nop 1");
  expect(await storedTexts(page)).toEqual([]);
  await page.keyboard.press("Escape");
  await app.press("Examples", "Restore the draft s_nop 1");
  await expect(titles(page)).toHaveText(["s_nop 1"]);
  expect(await storedTexts(page)).toEqual(["s_nop 1"]);
});

test("a tab keeps its text, whatever another does to the draft", async ({ app, page, context }) => {
  await app.paste("s_nop 1");
  await app.reload();
  const second = new App(await context.newPage());
  await second.open();
  await app.editor.press("End");
  await page.keyboard.type("2");
  await app.reload();
  await second.reload();
  await expect(second.lines).toHaveText(["s_nop 1"]);

  await second.paste("s_nop 3");
  await second.press("Examples", "Delete the draft s_nop 12");
  await page.goto("about:blank");
  await app.open();
  await expect(app.lines).toHaveText(["s_nop 12"]);
});

test("a text too large for storage is listed, and asked about, after another is opened", async ({
  app,
  page,
}) => {
  await app.paste(`; large\n${`; ${"x".repeat(1000)}\n`.repeat(5600)}`);
  await expect(app.notices).toContainText("will not survive a reload");
  await app.press("Examples", "SAXPY", "Examples");
  await expect(page.locator(".draft")).toContainText(["; largenot saved"]);
  const question = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await question).type()).toBe("beforeunload");
  await (await question).accept();
});

for (const seed of [1, 2, 3]) {
  test(`random session ${seed} in two tabs loses no text`, async ({ app, context }) => {
    let state = seed;
    const below = (limit: number): number => {
      state = (state * 48271) % 0x7fffffff;
      return state % limit;
    };
    const second = new App(await context.newPage());
    await second.open();
    const textOf = async (tab: App): Promise<string> => (await tab.lines.allTextContents()).join("\n");
    const open = async (tab: App, text: string): Promise<void> => {
      await tab.open(linkTo(text));
      await expect(tab.lines).toHaveText([text]);
    };
    /** Typing only appends, so a text is kept if a draft starts with it. */
    const made: string[] = [];
    for (const tab of [app, second]) await open(tab, "s_nop 0");

    for (let step = 0; step < 30; step++) {
      const tab = below(2) === 0 ? app : second;
      await tab.page.bringToFront();
      const before = await textOf(tab);
      const edit = async (text: string, action: () => Promise<void>): Promise<void> => {
        await action();
        await expect.poll(() => textOf(tab)).toBe(text);
        made.push(text);
      };
      const pasted = `s_nop ${step}\ns_endpgm`;
      const type = () =>
        edit(`${before};${step}`, async () => {
          await tab.editor.press("ControlOrMeta+End");
          await tab.page.keyboard.type(`;${step}`);
        });
      const actions = [
        type,
        type,
        () => edit(pasted, () => tab.paste(pasted)),
        () => open(tab, `s_sleep ${step}`),
        () => tab.page.getByLabel("Offsets").click(),
        async () => {
          await tab.reload();
          expect(await textOf(tab), `after the reload in step ${step}`).toBe(before);
        },
        async () => {
          await tab.press("Examples");
          const count = await titles(tab.page).count();
          await (count > 0 ? titles(tab.page).nth(below(count)).click() : tab.page.keyboard.press("Escape"));
        },
      ];
      await actions[below(actions.length)]?.();
      await tab.settled();
    }

    for (const tab of [second, app]) await tab.reload();
    const lost = async () => {
      const stored = await storedTexts(app.page);
      return made.filter((text) => !stored.some((draft) => draft.startsWith(text)));
    };
    await expect.poll(lost).toEqual([]);
    expect(made.length).toBeGreaterThan(5);
  });
}
