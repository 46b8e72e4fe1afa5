import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { loadModule, record, runs, setting } from "./samples";

test("the input and ten times the input, in turns, each in a module of its own", async ({ context }) => {
  const size = readFileSync(setting("CODE")).length;
  const sides = [];
  for (const [name, path, copies] of [
    ["once", setting("SOURCE"), 1],
    ["tenfold", setting("TENFOLD"), 10],
  ] as const) {
    const page = await context.newPage();
    const module = await loadModule(page);
    await page.route("**/source", (route) => route.fulfill({ path }));
    const text = await page.evaluateHandle(async () => (await fetch("source")).text());
    sides.push({ name, copies, module, text });
  }
  for (let run = 0; run < runs(); run++) {
    for (const { name, copies, module, text } of sides) {
      const { time, length, megabytes } = await module.evaluate(
        async ({ assemble, default: init }, { text, target }) => {
          const start = performance.now();
          const { length } = assemble(text, { target }).code;
          const time = performance.now() - start;
          return { time, length, megabytes: (await init()).memory.buffer.byteLength / 1e6 };
        },
        { text, target: setting("PROCESSOR") },
      );
      // Padding between the copies adds a little.
      expect(length / size).toBeCloseTo(copies, 1);
      record(`time ${name}`, time);
      record(`memory ${name}`, megabytes);
    }
  }
});
