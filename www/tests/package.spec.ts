/** The npm package, installed from its tarball into a project outside the checkout. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, type Page, test } from "@playwright/test";
import { build, createServer, type InlineConfig, preview, type ResolvedServerUrls } from "vite";
import type * as Checks from "../../web/js/check.js";
import type * as Emulator from "../../web/js/emulator.js";
import type * as Package from "../../web/js/index.js";

test.describe.configure({ mode: "default" });

/** A TypeScript example in a document, counted from 1, and what its comments say that it prints. */
function exampleIn(path: string, number = 1): { source: string; output: string[] } {
  const source = readFileSync(path, "utf8").split("```ts\n")[number]?.split("```")[0] ?? "";
  return { source, output: [...source.matchAll(/^\/\/ (.*)$/gm)].map((match) => match[1] ?? "") };
}

const EXAMPLES = {
  manual: exampleIn("docs/api.md"),
  running: exampleIn("docs/api.md", 2),
  checking: exampleIn("docs/api.md", 3),
  readme: exampleIn("web/README.md"),
};

let project: string;

const run = (program: string, ...args: string[]): string =>
  execFileSync(program, args, {
    cwd: project,
    encoding: "utf8",
    stdio: "pipe",
    env: { ...process.env, FORCE_COLOR: "0" },
  });
const write = (name: string, text: string): void => writeFileSync(join(project, name), text);

test.beforeAll(() => {
  project = realpathSync(mkdtempSync(join(tmpdir(), "gfxasm-")));
  write("package.json", '{ "private": true, "type": "module" }');
  write("index.html", '<script type="module" src="./both.ts"></script>');
  write(
    "both.ts",
    'await import("./manual.ts");\nawait import("./running.ts");\nawait import("./checking.ts");\nexport {};',
  );
  for (const [name, example] of Object.entries(EXAMPLES)) write(`${name}.ts`, example.source);
  const tarball = run("npm", "pack", "--silent", resolve("web")).trim();
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
});

test.afterAll(() => rmSync(project, { recursive: true }));

test("the examples pass a strict tsc, and print in Node.js what they say", () => {
  const strict = ["--strict", "--exactOptionalPropertyTypes", "--skipLibCheck", "false"];
  write("misuse.ts", 'import { assemble } from "gfxasm";\n// @ts-expect-error\nassemble("").code.nothing;');
  run(
    resolve("node_modules/.bin/tsc"),
    ...strict,
    "--module",
    "nodenext",
    "manual.ts",
    "running.ts",
    "checking.ts",
    "readme.ts",
    "misuse.ts",
  );
  for (const [name, example] of Object.entries(EXAMPLES)) {
    expect(run("node", `${name}.js`).trimEnd().split("\n")).toEqual(example.output);
  }
});

test("no type is any", () => {
  const folder = join(project, "node_modules/gfxasm");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".ts"),
  );
  const types = files.map((name) => readFileSync(join(folder, name), "utf8")).join("");
  expect(types).toContain("function assemble");
  expect(types.replaceAll(/\/\*.*?\*\//gs, "")).not.toMatch(/\bany\b/);
});

test("results have the members of their types, and wrong calls are named", async () => {
  write("entry.js", 'export * from "gfxasm";');
  const gfxasm: typeof Package = await import(join(project, "entry.js"));
  const { assemble, disassemble } = gfxasm;
  expect(Object.keys(gfxasm)).toEqual([
    "assemble",
    "codeObjects",
    "decodeInstruction",
    "disassemble",
    "init",
    "targets",
    "toSource",
  ]);
  expect(() => assemble("")).toThrow("await init()");
  await gfxasm.init();

  const source = "; 😀\r\n.long f@abs32@lo+4\ns_endpgm 1 2";
  expect(assemble(source, { target: "navi10", wave: 64, rows: true })).toEqual({
    ok: false,
    code: new Uint8Array(4),
    target: "gfx1010",
    wave: 64,
    diagnostics: [
      expect.objectContaining({ severity: "error", line: 3, start: source.length - 1, end: source.length }),
    ],
    relocations: [{ offset: 0, kind: "R_AMDGPU_ABS32_LO", symbol: "f", addend: 4 }],
    rows: [{ offset: 0, size: 4, isInstruction: false, text: ".long f@abs32@lo+4", line: 2 }],
  } satisfies Record<Exclude<keyof Package.Assembly, "object">, unknown>);
  expect(disassemble("bf810000", { target: "gfx900", rows: true })).toEqual({
    ok: true,
    code: new Uint8Array([0, 0, 0x81, 0xbf]),
    target: "gfx900",
    wave: 64,
    diagnostics: [],
    text: "; target: gfx900, wave64\n\ts_endpgm\n",
    rows: [{ offset: 0, size: 4, isInstruction: true, text: "s_endpgm", remark: "" }],
  } satisfies Package.Disassembly);

  const object = readFileSync("crates/core/tests/input/objects/gfx1030.co");
  const { target, text, code, rows } = disassemble(object);
  expect([target, assemble(text).code, rows]).toEqual(["gfx1030", code, []]);
  expect(disassemble("bf81000g").ok).toBe(false);
  expect(() => disassemble(object.subarray(0, 100))).toThrow("damaged");
  expect(() => assemble("", { target: "gfx1250" })).toThrow("not supported");
  expect(() => assemble("", { target: "gfx900", wave: 32 })).toThrow("wave size");
  const listing = readFileSync("crates/core/tests/pastes/objdump.gfx900.txt", "utf8");
  const inputs = [undefined, "auto", "asm"] as const;
  expect(inputs.map((input) => assemble(listing, { target: "gfx900", input }).ok)).toEqual([
    true,
    true,
    false,
  ]);
  expect(assemble("s_endpgm", { input: "asm" }).code).toHaveLength(4);
  expect(() => Reflect.apply(assemble, undefined, ["", { input: "hex" }])).toThrow("`auto` or `asm`");
  expect(() => Reflect.apply(assemble, undefined, [object])).toThrow("must be a string");
});

test("code objects are listed, turned into source and written", async () => {
  write("objects.js", 'export * from "gfxasm";');
  const gfxasm: typeof Package = await import(join(project, "objects.js"));
  const { assemble, codeObjects, decodeInstruction, disassemble, toSource } = gfxasm;
  await gfxasm.init();

  const bundle = readFileSync("crates/core/tests/input/objects/zstd.bundle");
  const [, second] = codeObjects(bundle);
  expect(second).toMatchObject({ targetId: "gfx900:xnack-", version: 5 });
  expect(second?.kernels[0]).toMatchObject({ demangledName: "fill(float*, int)", ldsBytes: 256, vgprs: 5 });
  expect(disassemble(bundle, { target: "gfx900" }).text).toContain("idle:");
  const source = toSource(second?.bytes ?? bundle, ["idle"]);
  const { object } = assemble('.include "k.s"', { object: "hsaco", files: () => source });
  expect(codeObjects(object ?? bundle)[0]?.kernels).toEqual(second?.kernels.slice(1));
  expect(() => toSource(bundle, ["none"])).toThrow("no function");
  expect(() => codeObjects(bundle.subarray(0, 100))).toThrow("damaged");

  const bare = assemble(".quad N", { target: "gfx90a:xnack+", object: "obj", symbols: { N: -2n } });
  expect([bare.code[0], codeObjects(bare.object ?? bundle)[0]?.targetId]).toEqual([254, "gfx90a:xnack+"]);
  const refuse = (): never => {
    throw new Error("not today");
  };
  expect(assemble('.include "a"', { files: refuse }).diagnostics[0]?.message).toContain("not today");
  expect(assemble('.incbin "a"', { files: () => undefined }).diagnostics[0]?.message).toContain(
    "no such file",
  );

  const branch = new Uint8Array([0xfd, 0xff, 0x85, 0xbf]);
  expect(decodeInstruction(branch, { target: "gfx803" })).toMatchObject({ branchTarget: -8, size: 4 });
  expect(decodeInstruction(branch.subarray(1), { target: "gfx803" })).toBeUndefined();
});

test("a code object runs, and faults and wrong launches are named", async () => {
  write("machines.js", 'export * from "gfxasm/emulator";');
  const emulator: typeof Emulator = await import(join(project, "machines.js"));
  const { launch } = emulator;
  expect(Object.keys(emulator)).toEqual(["init", "launch"]);
  expect(() => launch("")).toThrow("await init()");
  await emulator.init();

  const object = readFileSync("crates/core/tests/input/objects/gfx1030.co");
  const data = new Uint8Array(Float32Array.of(2, 4, 6, 8).buffer);
  const scale = launch(object, { group: [64], arguments: ["@data", "4"], files: () => data });
  expect([scale.run({ budget: 1 }), scale.run(), scale.fault()]).toEqual(["budget", "ended", undefined]);
  expect(new Float32Array(scale.buffer(0)?.buffer ?? new ArrayBuffer(0))).toEqual(
    Float32Array.of(5, 20, 45, 100),
  );
  expect([scale.buffer(1), scale.watch(1), scale.watch(2)]).toEqual([undefined, true, false]);
  scale.free();

  const store = "global_store_dword v0, v1, s[0:1]";
  const location = { address: expect.any(Number), line: 2, text: store };
  const failing = launch(`v_lshlrev_b32 v0, 2, v0\n${store}`, { target: "gfx900", set: ["s[0:1]=zeros:8"] });
  expect(failing.run()).toBe("fault");
  const message = expect.any(String);
  expect(failing.fault()).toEqual({ kind: "memory", message, location, group: [0, 0, 0], wave: 0, lane: 2 });
  failing.set("v0=0");
  expect(failing.run()).toBe("ended");
  expect(failing.warnings()).toEqual([{ kind: "unwritten", message, location }]);

  const endless = launch(Uint8Array.of(0xff, 0xff, 0x82, 0xbf), { target: "gfx900", maxSteps: 100 });
  expect([endless.run(), endless.fault()?.kind]).toEqual(["fault", "step-limit"]);
  expect(() => endless.set("v999=0")).toThrow("no register");
  expect(() => endless.run({ breakpoints: [0] })).toThrow("from 1 up");
  expect(() => launch("s_nop 0\nv_nope")).toThrow("line 2");
  expect(() => launch(object)).toThrow("takes 2 arguments");
});

test("checks and comparisons have the members of their types, and wrong calls are named", async () => {
  write("checks.js", 'export * from "gfxasm/check";');
  const checks: typeof Checks = await import(join(project, "checks.js"));
  const { check, comparePrograms } = checks;
  expect(Object.keys(checks)).toEqual(["check", "comparePrograms", "init"]);
  expect(() => check("")).toThrow("await init()");
  await checks.init();

  const source = "; 😀\nf: ds_read_b32 v1, v0\nv_not_b32 v1, v1\ns_branch f";
  const [start, text] = [source.indexOf("v_not"), expect.any(String) as unknown as string];
  const fix = { label: text, start, end: start, replacement: "s_waitcnt lgkmcnt(0)\n" };
  const mix = { branch: 1, lds: 1, vector_alu: 1 };
  const code = { firstLine: 2, lastLine: 4, size: 16, instructions: 3, sgprs: 0, vgprs: 2, agprs: 0, mix };
  const loops = [{ ...code, label: "f", depth: 1 }];
  expect(check(source, { target: "gfx900" })).toEqual({
    ok: false,
    target: "gfx900",
    wave: 64,
    diagnostics: [
      { severity: "warning", kind: "wait", message: text, help: text, line: 3, start, end: start + 16, fix },
    ],
    functions: [{ ...code, name: text, occupancy: 10, mostWaves: 10, limits: [], advice: "", loops }],
  } satisfies Checks.Report);

  const kernel = readFileSync("crates/core/tests/pastes/clang-s.gfx906.txt", "utf8");
  const { functions } = check('.include "k.s"', { files: () => kernel });
  expect(functions[0]?.declared).toMatchObject({ ldsBytes: 0 });
  const options = { before: { target: "gfx900" }, after: { target: "gfx1030" } };
  expect(comparePrograms("v_add_u32 v0, v1, v2\ns_nop 0", "v_add_nc_u32 v3, v4, v5", options)).toMatchObject([
    { after: { instructions: 1 }, changes: [{ kind: "removed", before: { line: 2, text: "s_nop 0" } }] },
  ]);
  expect(() => comparePrograms("s_nop 0", "s_nop 0\nv_nope")).toThrow("line 2 of the second");
  expect(() => check("", { target: "gfx900", wave: 32 })).toThrow("wave size");
  expect(() => Reflect.apply(check, undefined, [new Uint8Array(4)])).toThrow("must be a string");
});

const app = (): InlineConfig => ({ root: project, configFile: false, logLevel: "error" });

async function expectOutput(
  page: Page,
  server: { resolvedUrls: ResolvedServerUrls | null; close(): Promise<void> },
): Promise<void> {
  const printed: string[] = [];
  page.on("console", (message) => message.type() === "log" && printed.push(message.text()));
  page.on("pageerror", (error) => printed.push(String(error)));
  try {
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    await expect
      .poll(() => printed)
      .toEqual([...EXAMPLES.manual.output, ...EXAMPLES.running.output, ...EXAMPLES.checking.output]);
  } finally {
    await server.close();
  }
}

test("the examples run under Vite's development server", async ({ page }) => {
  const server = await createServer({ ...app(), server: { host: "127.0.0.1", port: 0 } });
  await expectOutput(page, await server.listen());
});

test("the examples run in Vite's production build", async ({ page }) => {
  await build(app());
  await expectOutput(page, await preview({ ...app(), preview: { host: "127.0.0.1", port: 0 } }));
});
