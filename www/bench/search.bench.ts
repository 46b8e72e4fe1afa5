import { expect, test } from "@playwright/test";
import { loadModule, record, runs } from "./samples";

/** Each is searched for letter by letter, as it is typed. */
const QUERIES = ["v_add_u32", "fused multiply", "v_mvo_b32", "0x1cb", "d1cb0001 23c80501", "load"];
const RESULTS = 60;

test("search", async ({ page }) => {
  const module = await loadModule(page);
  const typed = QUERIES.flatMap((query) => [...query].map((_, at) => query.slice(0, at + 1)));
  const [first, ...rest] = await module.evaluate(
    ({ Session }, { queries, limit }) => {
      const session = new Session();
      return queries.map((query) => {
        const start = performance.now();
        const found = session.search(query, "", "", "", "", limit);
        return { time: performance.now() - start, found };
      });
    },
    { queries: ["fused multiply", ...Array.from({ length: runs() }, () => typed).flat()], limit: RESULTS },
  );
  expect(JSON.stringify(first?.found)).toContain("v_fma_f32");
  record("first", first?.time ?? Number.NaN);
  record("queries", ...rest.map(({ time }) => time));
});
