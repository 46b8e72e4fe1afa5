import type { Page } from "@playwright/test";
import { expect, linkTo, test } from "../tests/page";
import { Run } from "../tests/run";
import { record, timeKey } from "./samples";

const STEPS = 150;
const BACK = 50;

/** Each line writes all lanes of another register, so the table has to scroll as well as change. */
const WIDE = Array.from({ length: 2000 }, (_, line) =>
  line % 8 === 7
    ? `s_add_u32 s${line % 96}, s0, ${line}`
    : `v_fma_f32 v${(line % 255) + 1}, v0, v${line % 255}, 0.5`,
).join("\n");

async function timeSteps(page: Page, name: string, project: string): Promise<void> {
  const times = [];
  for (const key of [...Array(STEPS).fill("F10"), ...Array(BACK).fill("F7")]) {
    times.push(await timeKey(page, key, [".run", "data-busy"]));
  }
  // Going on to another group takes a step of its own.
  expect(Number.parseInt(await new Run(page).tally.innerText(), 10)).toBeCloseTo(STEPS - BACK, -1);
  record(project === "paced" ? `${name} at 60 Hz` : name, ...times);
}

test("steps in the Mandelbrot example, beside its picture", async ({ app, page }, { project }) => {
  await app.press("Examples", "Mandelbrot");
  await new Run(page).show();
  await timeSteps(page, "the Mandelbrot example", project.name);
});

test("steps in a long program that uses every register", async ({ app, page }, { project }) => {
  await app.open(linkTo(WIDE, "source=gfx900 view=run set=v0=f32:random set=s0=1"));
  await new Run(page).settled();
  await timeSteps(page, "2,000 lines with 256 registers", project.name);
});
