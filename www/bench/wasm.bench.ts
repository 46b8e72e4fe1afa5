import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { loadModule, record, runs, setting, source } from "./samples";

test("assembly in wasm and by llvm-mc, in turns", async ({ page }) => {
  const module = await loadModule(page);
  const text = await page.evaluateHandle((text) => text, source());
  const [llvmMc = "", ...flags] = setting("LLVM_MC").split("\n");
  const expected = createHash("sha256")
    .update(readFileSync(setting("CODE")))
    .digest();
  for (let run = 0; run < runs(); run++) {
    const { time, hash } = await module.evaluate(
      async ({ assemble }, { text, target }) => {
        const start = performance.now();
        const { code } = assemble(text, { target });
        const time = performance.now() - start;
        return { time, hash: [...new Uint8Array(await crypto.subtle.digest("SHA-256", code.slice()))] };
      },
      { text, target: setting("PROCESSOR") },
    );
    expect(hash).toEqual([...expected]);
    record("wasm", time);
    const start = performance.now();
    execFileSync(llvmMc, flags);
    record("llvm-mc", performance.now() - start);
  }
});
