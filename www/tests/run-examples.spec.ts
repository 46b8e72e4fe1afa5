/** Each example that has inputs runs at one click, and gives what its comments say. */

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "./page";
import { floats, Run } from "./run";

const { fround } = Math;

/** What the list of an example's input holds, repeated over the lanes. */
function listIn(file: string): (lane: number) => number {
  const numbers = /f32:(.*)/.exec(readFileSync(`www/examples/${file}`, "utf8"))?.[1]?.split(",") ?? [];
  return (lane) => Number(numbers[lane % numbers.length]);
}

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

const RESULTS: Record<string, (run: Run) => Promise<void>> = {
  "A tour": async (run) => {
    // Before the operation on halves, lane 5 has 1 + 2 * 5 / (2 * pi).
    await run.press("Back", "Back", "Back");
    await run.format("registers", "Float");
    await expect(run.lanes("v1").nth(5)).toHaveText(/^2\.591549/);
  },
  SAXPY: async (run) => {
    await expect(run.cells("Memory", "32")).toHaveText(floats(8, (at) => 100 + (8 + at) / 2));
    await run.from(768);
    await expect(run.cells("Memory", "768")).toHaveText(floats(8, (at) => 100 + (192 + at) / 2));
    await expect(run.cells("Memory", "800")).toHaveText(floats(8, () => 100));
  },
  "Sum over a wave": async (run) => {
    await run.format("registers", "Float");
    await expect(run.scalar("s0")).toHaveValue(`${(64 * 65) / 2}.0`);
  },
  "Butterfly maximum": async (run) => {
    const given = listIn("06-butterfly.gfx700.s");
    const largest = (lane: number): number => Math.max(...range(32).map((at) => given((lane & 32) + at)));
    expect(await run.allLanes("v0")).toEqual(floats(64, largest));
  },
  Histogram: async (run) => {
    // 1,024 items go round 3, 1, 4, 1, 5, 9, 2, 6.
    await expect(run.cells("Memory", "0")).toHaveText(
      [0, 2, 1, 1, 1, 1, 1, 0].map((share) => `${128 * share}`),
    );
  },
  "Alpha blend": async (run) => {
    await run.format("registers", "Half");
    await expect(run.cells("Exports", "mrt0 v2").first()).toHaveText("0.25, 0.125");
    await expect(run.cells("Exports", "mrt0 v3").last()).toHaveText("0.75, 0.8125");
  },
  "The same hex": async (run) => {
    expect(await run.allLanes("v0")).toEqual(floats(64, (lane) => lane + 0.5));
  },
  "Complex product": async (run) => {
    await expect(run.cells("Memory", "0")).toHaveText(floats(8, (at) => (at % 2 ? at : -(at + 2))));
  },
  "Matrix product": async (run) => {
    // Lane L holds 8 numbers of row L % 16 of A and of that column of B, and 8 rows of that column of the result.
    const given = (matrix: number, lane: number, at: number): number =>
      ((256 * matrix + 8 * lane + at) % 3) + 1;
    const product = (row: number, column: number): number =>
      range(16).reduce(
        (sum, k) => sum + given(0, row + 16 * (k >> 3), k & 7) * given(1, column + 16 * (k >> 3), k & 7),
        0,
      );
    for (const lane of [0, 1]) {
      await expect(run.cells("Memory", `${32 * lane}`)).toHaveText(floats(8, (row) => product(row, lane)));
    }
  },
};

test("each example with inputs gives its result", async ({ app, page }) => {
  const run = new Run(page);
  const texts = readdirSync("www/examples").map((file) => readFileSync(`www/examples/${file}`, "utf8"));
  const titles = texts.filter((text) => text.includes("\n; --")).map((text) => text.slice(2));
  expect(titles.filter((title) => !Object.keys(RESULTS).some((known) => title.startsWith(known)))).toEqual([
    expect.stringMatching(/^Mandelbrot/),
  ]);
  for (const [title, check] of Object.entries(RESULTS)) {
    await test.step(title, async () => {
      await run.example(title);
      await app.settled();
      await expect(run.status).toHaveText("Ended");
      await expect(run.notes.filter({ hasNotText: "Approximate" })).toHaveCount(0);
      await check(run);
      await run.format("registers", "Auto");
    });
  }
});

/** The example's loop. A product of two floats is exact as a double, so one rounding stands for an FMA's. */
function steps(x: number, y: number): number {
  const place = (at: number, start: number): number => fround(fround(fround(0.0125) * at) + fround(start));
  const [real, imaginary] = [place(x, -2.25), place(y, -1.2)];
  let [a, b, count] = [0, 0, 0];
  do {
    [a, b] = [fround(a * a + fround(real - b * b)), fround(2 * a * b + imaginary)];
    count++;
  } while (count < 256 && fround(b * b + fround(a * a)) < 4);
  return count;
}

test("the Mandelbrot example draws its picture", async ({ app, page }) => {
  const run = new Run(page);
  await run.example("Mandelbrot");
  await app.settled();
  await expect(run.status).toHaveText("Ended");
  const picture = page.getByRole("img", { name: "256 by 192 pixels" });
  await expect(picture).toBeInViewport({ ratio: 1 });
  const colours = await picture.evaluate((canvas: HTMLCanvasElement) => {
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, 256, 192).data.buffer;
    return [...new Uint32Array(pixels ?? new ArrayBuffer(0))].map((pixel) => pixel & 0xffffff);
  });
  const wrong = range(256 * 192).filter(
    (at) => colours[at] !== ((steps(at & 255, at >> 8) * 0x0c0602) & 0xffffff),
  );
  expect(wrong).toEqual([]);
});
