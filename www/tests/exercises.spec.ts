import { readdirSync, readFileSync } from "node:fs";
import { Examiner, initSync } from "../../web/pkg/emulator.js";
import { readExercise } from "../build/exercises";
import { LOOKS, seriousFindings } from "./looks";
import { App, expect, retype, test } from "./page";

/** A link that is out in the world: copy `v1` to `v2`. */
const FROZEN =
  "v1.eJw1j01OAzEMha8SZV1Vk6Qt06KuWHCIgphATTsik0TOD5RRz8ItuEAvRmwJeWG_50_P8izzmB3InZCPePu9_YBcCJlt-iDrIcSLGKoaRA6t62FJ24jhDVIKSMjp_Ut1piP_01YKMrrNKVvMwMS9OAPCkydkCkdwL2n8JnDFRsr_um_6FKxr4yyx-NYPsxx9LDnxKQwl7rWoal-M3qH1xzBRKkIqjpnGezvxO1XzJ5fI6tWwrNYVYNB0mzu13aq1WQjdb1bd2vRaPV-prn-zRlMQ";

test("each exercise of the course passes its model answer, and neither its starter nor a mistake", () => {
  initSync({ module: readFileSync("web/pkg/emulator_bg.wasm") });
  const [examiner, files] = [new Examiner(), readdirSync("www/exercises")];
  expect(files.length).toBeGreaterThanOrEqual(12);
  for (const file of files) {
    const { draft, mistakes } = readExercise(readFileSync(`www/exercises/${file}`, "utf8"));
    const data = examiner.make(draft);
    expect
      .soft(
        [draft.model, draft.starter].map((text) => examiner.grade(data, text).passes),
        file,
      )
      .toEqual([true, false]);
    expect(mistakes.length, file).toBeGreaterThan(0);
    for (const { text, told } of mistakes) {
      const { passes, objections, cases } = examiner.grade(data, text);
      const faults = [
        ...objections.map((one) => ["", one] as const),
        ...cases.map(({ failure }, at) => [`case ${at + 1}: `, failure] as const),
      ];
      const said = faults.flatMap(([place, one]) =>
        one ? `${place}${one.line ? `line ${one.line}: ` : ""}${one.message}` : [],
      );
      expect(told, file).not.toBe("");
      expect.soft([passes, said.join("\n")], file).toEqual([false, expect.stringContaining(told)]);
    }
  }
});

test("a teacher writes an exercise, and a student in another profile solves it", async ({
  app,
  page,
  browser,
}) => {
  await app.open("./#/course");
  await page.getByRole("link", { name: "For teachers" }).click();
  await page.getByRole("link", { name: "Write an exercise" }).click();
  const outcome = page.locator(".outcome");
  await page.getByLabel("Title").fill("Twice <b>");
  await page.getByLabel("Task").fill("Double `v1`.\n\n<img src=x>");
  await page.locator("#page").getByLabel("Processor").selectOption("gfx1100");
  await retype(page.getByRole("textbox", { name: "Starter code" }), "; yours");
  await retype(page.getByRole("textbox", { name: "Model answer" }), "v_lshlrev_b32 v1, 1, v1");
  await page.getByLabel("Cases").fill("v1=2\nv1=0,1,...");
  await expect(outcome).toContainText("needs a result");
  await page.getByLabel("Results to check").fill("v1");
  await expect(outcome).toContainText("the link is ready");
  expect(await seriousFindings(page)).toEqual([]);
  await app.reload();
  await expect(page.getByRole("textbox", { name: "Model answer" })).toContainText("v_lshlrev_b32");
  await app.press("Copy link");
  await expect(app.notices).toContainText("Copied");
  const link = await app.clipboard();
  await page.getByRole("link", { name: "Exercises" }).click();
  await expect(page.getByRole("link", { name: "Twice <b>" })).toBeVisible();

  const student = new App(await (await browser.newContext()).newPage());
  await student.open(link);
  const [answer, verdict] = [
    student.page.getByRole("textbox", { name: "Answer" }),
    student.page.locator(".outcome"),
  ];
  await expect(student.page.getByRole("heading", { level: 1 })).toHaveText("Twice <b>");
  await expect(student.page.getByRole("main")).toContainText("<img src=x>");
  await retype(answer, "v_mul_lo_u32 v1, v1, v1");
  await answer.press("ControlOrMeta+Enter");
  await expect(verdict).toHaveText(
    "Not yet: 1 of 2 cases right. Your code takes 8 bytes, and the model answer 4.",
  );
  await expect(student.page.locator(".cases .wrong .objection")).toContainText(
    "v1 in lane 1 is 1, and should be 2",
  );
  await expect(student.page.locator(".lanes .wrong")).toHaveCount(30);
  await student.press("Step through case 2");
  await expect(student.page.locator(".standing")).toContainText("Before line 1");
  await answer.press("F10");
  await expect(student.page.locator(".standing")).toContainText("Ended");
  for (const { colorScheme, viewport } of LOOKS) {
    await student.page.emulateMedia({ colorScheme });
    await student.page.setViewportSize(viewport);
    expect(await seriousFindings(student.page)).toEqual([]);
    expect(
      await student.page.locator("#page").evaluate((frame) => frame.scrollWidth - frame.clientWidth),
    ).toBe(0);
  }
  await retype(answer, "v_add_nc_u32 v1, v1, v1");
  await student.press("Check");
  await expect(verdict).toContainText("Solved");
  await student.reload();
  await expect(verdict).toContainText("Solved");
  await expect(student.page.getByText("A model answer")).toBeHidden();
  await student.page.context().close();
});

test("the course remembers what is solved, and goes on from there", async ({ app, page }) => {
  await app.open("./#/exercises/encode-scalar");
  await expect(page.locator(".given")).toHaveText("s_mov_b32 s3, s7\ns_add_u32 s0, s1, 5");
  await retype(page.getByRole("textbox", { name: "Answer" }), "be830007\n80008501");
  await app.press("Check");
  await expect(page.locator(".outcome")).toHaveText("Solved: 2 of 2 instructions right.");
  const [download] = await Promise.all([page.waitForEvent("download"), app.press("Save the answer")]);
  expect(readFileSync(await download.path(), "utf8")).toBe("be830007\n80008501");
  await page.getByRole("link", { name: "Course" }).first().click();
  await app.reload();
  await expect(page.locator("li:has(.solved)")).toHaveText("SolvedEncode two scalar instructions");
  await expect(page.locator(".start")).toContainText("Go on: Encode a vector instruction");
  expect(await seriousFindings(page)).toEqual([]);
});

test("a frozen link, answer and draft open whole, and a cut link is named", async ({ app, page }) => {
  const stored = {
    'answer.["Größe","Copy `v1` to `v2`."]': '{"version":1,"text":"v_mov_b32 v2, v1","isSolved":true}',
    "exercise.a":
      '{"version":1,"title":"T","task":"Do.","kind":"decode","processor":"gfx1030","wave":"64","cases":"","results":"","mostSize":"","starter":"; s","model":"s_endpgm"}',
  };
  await page.evaluate((stored) => {
    for (const [key, value] of Object.entries(stored))
      localStorage.setItem(`gfxasm ${location.pathname} ${key}`, value);
  }, stored);
  await app.open(`./#/exercises/${FROZEN}`);
  await expect(page.locator(".outcome")).toContainText("Solved");
  await app.open("./#/exercises/write/a");
  await page.evaluate(() => document.querySelector(".sharing a")?.removeAttribute("target"));
  await page.getByRole("link", { name: "Try it as a student" }).click();
  await expect(page.getByRole("main")).toContainText(/Do\.bf810000.*; s.*gfx1030 · wave64/);
  await app.open(`./#/exercises/${FROZEN.slice(0, -9)}`);
  await expect(page.getByRole("main")).toContainText("cut short");
});
