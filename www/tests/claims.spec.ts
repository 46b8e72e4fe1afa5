/** Holds the lessons and the examples to what they say, with the site's own wasm and no browser. */

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { check as checkCode, init as initChecks } from "../../web/js/check.js";
import { Checker, Debugger } from "../../web/pkg/emulator.js";
import { initSync, Session } from "../../web/pkg/gfxasm.js";
import { type Claim, readLesson } from "../build/lessons";
import type { View } from "../src/core";
import type { Snippet } from "../src/lessons/lesson";
import { contentOf, measure, viewOf } from "../src/lessons/measure";
import { isObserved, type Observers, observe, walk } from "../src/lessons/observe";

initSync({ module: readFileSync("web/pkg/gfxasm_bg.wasm") });
await initChecks(readFileSync("web/pkg/emulator_bg.wasm"));
const session = new Session();
const served = (object: object) => ({
  call: async (method: string, ...args: unknown[]) =>
    Reflect.apply(Reflect.get(object, method), object, args),
});
const observers = {
  engine: served(session),
  emulator: served(new Debugger()),
  checker: served(new Checker()),
} as Observers;
const { engine } = observers;

const rowsOf = ({ lines }: View) => lines.flatMap(({ rows }) => rows);

const isInstruction = (line: string) => !/^\.|:$/.test(line);

/** The claims that do not hold. A line with none about it must assemble as written, with no warning. */
async function brokenClaims(snippet: Snippet, claims: Claim[]): Promise<string[]> {
  const content = await contentOf(engine, snippet);
  const { lines, problems } = await viewOf(engine, content);
  const { diagnostics } = checkCode(snippet.text, {
    target: snippet.settings.source,
    wave: snippet.settings.wave,
  });
  const all = claims.filter((claim) => claim.snippet === snippet);
  const unclaimed = diagnostics.filter(
    ({ line }) => !all.some((claim) => claim.line === line && claim.measure === "flagged"),
  );
  const end = snippet.run ? (await walk(observers, content)).at(-1) : undefined;
  const notes = [end?.fault ?? [], end?.notes ?? []].flat();
  const broken = [...problems, ...unclaimed, ...notes].map(({ message }) => `${snippet.text}: ${message}`);
  for (const [index, text] of snippet.text.split("\n").entries()) {
    if (!isInstruction(text)) continue;
    const own = all.filter((claim) => claim.line === index + 1);
    const unless = (names: string[], measure: string, value: string) =>
      own.some((claim) => names.includes(claim.measure))
        ? []
        : [{ measure, values: snippet.settings.columns?.map(() => value) }];
    const implied = [...unless(["status", "fits"], "status", "encoded"), ...unless(["warns"], "warns", "no")];
    expect(lines[index]?.rowCount, text).toBe(1);
    for (const claim of [...own, ...implied]) {
      const there = { ...content, line: index + 1 };
      const actual = await (isObserved(claim.measure)
        ? observe(observers, there, claim.measure)
        : measure(engine, there, claim.measure));
      if (`${actual}` !== `${claim.values}`)
        broken.push(`${text}: ${claim.measure} is ${actual}, not ${claim.values}`);
    }
  }
  return broken;
}

for (const file of readdirSync("www/lessons")) {
  test(`the lesson ${file} does what it claims`, async () => {
    const source = readFileSync(`www/lessons/${file}`, "utf8");
    expect(source, "hex is computed, never typed").not.toMatch(/0x|\b(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8}\b/i);
    const { lesson, claims } = readLesson(source);
    const blocks = lesson.blocks.filter((block) => typeof block !== "string");
    const questions = blocks.filter((block) => "ask" in block);
    expect(questions.length).toBeGreaterThan(0);
    expect(blocks.length).toBeGreaterThan(questions.length);

    for (const { snippet, ask, choices } of questions) {
      const answer = claims.find(
        (claim) => claim.snippet === snippet && claim.line === snippet.line && claim.measure === ask,
      );
      expect(answer, `${snippet.text} claims its answer`).toBeDefined();
      expect(choices).toEqual(expect.arrayContaining(answer?.values ?? []));
    }
    const broken = [];
    for (const block of blocks)
      broken.push(...(await brokenClaims("ask" in block ? block.snippet : block, claims)));
    expect(broken).toEqual([]);
  });
}

test("every link in a lesson, and every mnemonic in a snippet, leads to a page", () => {
  const files = readdirSync("www/lessons");
  const sources = files.map((file) => readFileSync(`www/lessons/${file}`, "utf8"));
  const pages: Record<string, (...path: string[]) => unknown> = {
    reference: (...path) => session.referencePage(path.join("/"), ""),
    differences: (from = "", to = "") => session.differences(from, to, ""),
    lessons: (name) => files.find((file) => file.endsWith(`-${name}.md`)),
  };
  const links = [...sources.join("").matchAll(/\]\(#\/(.*?)\)/g)].map(([, link = ""]) => link);
  const lines = sources
    .flatMap((source) => readLesson(source).lesson.blocks)
    .flatMap((block) =>
      typeof block === "string" ? [] : ("ask" in block ? block.snippet : block).text.split("\n"),
    );
  expect(links.length).toBeGreaterThan(0);
  for (const link of new Set([
    ...links,
    ...lines.filter(isInstruction).map((line) => `reference/${line.split(" ")[0]}`),
  ])) {
    const [page = "", ...path] = link.split("/");
    expect(pages[page]?.(...path), link).toBeTruthy();
  }
});

test("a wrong claim, a silent gap and a mistyped option are each caught", async () => {
  const check = (options: string, body: string) => {
    const { lesson, claims } = readLesson(`# T\n\nS.\n\n~~~snippet source=gfx900 ${options}\n${body}\n~~~`);
    return brokenClaims(lesson.blocks[0] as Snippet, claims);
  };
  expect(await check("columns=gfx900", "s_nop 0\n= size 8")).toEqual(["s_nop 0: size is 4, not 8"]);
  expect(await check("columns=gfx700", "v_ceil_f16 v0, v1")).toEqual([expect.stringContaining("missing")]);
  expect(await check("columns=gfx900", "s_mov_b32 s0, 7\n= value:s0 8")).toEqual([
    "s_mov_b32 s0, 7: value:s0 is 7, not 8",
  ]);
  expect(await check("columns=gfx900 run=1", "s_mov_b32 s0, s1")).toEqual([
    expect.stringContaining("nothing has"),
  ]);
  expect(() => check("colums=gfx900", "s_nop 0")).toThrow("colums");
});

const MOST_COLUMNS = 8;
const SERIES = [
  "gfx600",
  "gfx700",
  "gfx803",
  "gfx900",
  "gfx90a",
  "gfx942",
  "gfx1010",
  "gfx1030",
  "gfx1100",
  "gfx1200",
];

/** For each example, what its title promises, and how many of its lines each of `SERIES` lacks. */
const EXAMPLES: Record<string, [shows: RegExp, missing: number[]]> = {
  "01-tour.s": [/counts dwords.*as v_add_i32.*added in GFX8/s, [3, 2, 1, 0, 0, 0, 0, 0, 0, 0]],
  "02-saxpy.gfx900.s": [/global_load_dword.*v_fma_f32.*global_store_dword/s, [4, 4, 4, 0, 0, 0, 0, 0, 0, 0]],
  "03-texture.gfx803.s": [/VINTRP.*MIMG.*EXP/s, [0, 0, 0, 0, 5, 6, 0, 0, 5, 5]],
  "04-vertex.gfx700.s": [/MTBUF.*exp pos0/s, [0, 0, 0, 0, 3, 5, 0, 2, 3, 3]],
  "05-wave-sum.gfx803.s": [/DPP.*row_bcast:31/s, [6, 6, 0, 0, 0, 0, 2, 2, 2, 2]],
  "06-butterfly.gfx700.s": [/SWAP,1\).*SWAP,16\)/s, [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]],
  "07-histogram.gfx803.s": [/ds_add_u32.*buffer_atomic_add/s, [1, 1, 0, 0, 0, 0, 0, 0, 1, 1]],
  "08-mandelbrot.gfx1030.s": [/vcc_lo.*s_cbranch_scc0/s, [5, 5, 5, 1, 0, 0, 0, 0, 0, 0]],
  "09-blend.gfx900.s": [/VOP3P.*v_pk_fma_f16/s, [4, 4, 4, 0, 1, 1, 0, 0, 1, 1]],
  "10-geometry.gfx803.s": [/HW_REG_MODE.*GS_OP_EMIT/s, [0, 0, 0, 0, 0, 1, 1, 1, 3, 3]],
  "11-hex.gfx700.s": [/v_add_f32.*v_subrev_f32/s, [0, 0, 0, 0, 0, 0, 2, 2, 3, 3]],
  "12-dual-issue.gfx1100.s": [/as two instructions.*VOPD.*s_delay_alu/s, [4, 4, 4, 2, 1, 1, 1, 1, 0, 0]],
  "13-matrix.gfx1200.s": [/s_wait_kmcnt.*VGLOBAL.*v_wmma_f32/s, [5, 5, 5, 1, 1, 1, 1, 1, 1, 0]],
};

for (const file of readdirSync("www/examples")) {
  test(`the example ${file} does what it claims`, async () => {
    const text = readFileSync(`www/examples/${file}`, "utf8");
    const source = /\.(\w+)\.s$/.exec(file)?.[1];
    const on = (columns: string[]) => viewOf(engine, { text, settings: { source, columns }, line: 1 });
    const [shows, missing] = EXAMPLES[file] ?? [/is not in EXAMPLES/, []];

    const view = await on(SERIES.slice(0, MOST_COLUMNS));
    const rest = await on(SERIES.slice(MOST_COLUMNS));
    expect(view.problems).toEqual([]);
    expect(checkCode(text, { target: source }).diagnostics).toEqual([]);
    expect(JSON.stringify([view, rest].map(rowsOf))).toMatch(shows);
    const columns = [view, rest].flatMap(({ summary }) => summary.columns);
    expect(columns.map((column) => column.missing)).toEqual(missing);
    expect((await on([view.summary.source])).summary.columns[0]?.missing).toBe(0);

    // On every processor, a line says why it is missing, and the others' spellings give the bits shown.
    for (const { name } of session.processors()) {
      const column = await on([name]);
      const cells = rowsOf(column).flatMap((row) => row.cells);
      expect(cells.filter(({ status, note }) => status === "missing" && !note)).toEqual([]);
      session.setText(text);
      session.configure({ source, columns: [name] });
      const spelled = new TextDecoder().decode(session.export(0, "assembly", false));
      const code = session.export(0, "binary", false);
      session.setText(spelled);
      session.configure({
        source: name,
        columns: [name],
        wave: column.summary.columns[0]?.wave === 32 ? 32 : 64,
      });
      expect(code.length).toBeGreaterThan(0);
      expect(session.export(0, "binary", false), `on ${name}:\n${spelled}`).toEqual(code);
    }
  });
}
