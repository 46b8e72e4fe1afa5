/**
 * A program written against the npm package of release 0.1.0, with the results that it got there.
 * It is frozen: a change that needs an edit here or in results.json breaks other people's programs.
 */

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import type {
  AssembledRow,
  Assembly,
  DecodedRow,
  Diagnostic,
  Disassembly,
  Options,
  Relocation,
  Result,
  Row,
  Target,
} from "../../../web/js/index.js";
import { assemble, disassemble, init, targets } from "../../../web/js/index.js";

const PROGRAM = ".macro rest n\ns_sleep \\n\n.endm\nagain: rest 1\ns_branch again\n.long f@abs32@lo-4";
const OBJECT = readFileSync("crates/core/tests/input/objects/gfx1030.co");
const UNSET: Options = { target: undefined, wave: undefined, rows: undefined };

const CALLS: Record<string, () => Assembly | Disassembly> = {
  program: () => assemble(PROGRAM, { target: "Vega10", rows: true }),
  wave: () => assemble("v_cmp_eq_u32 vcc, v0, v1", { target: "gfx1030:xnack-", wave: 64 }),
  unset: () => assemble('.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"\ns_endpgm', UNSET),
  faults: () => assemble("; größe 😀\r\ns_endpgn\rs_nop 0\nv_mov_b32 v999, 0", { target: "gfx900" }),
  listing: () =>
    assemble(readFileSync("crates/core/tests/pastes/objdump.gfx900.txt", "utf8"), { target: "gfx900" }),
  hex: () => disassemble("be801c80 bf82fffe", { target: "gfx803", rows: true }),
  bytes: () =>
    disassemble(new Uint8Array([9, 0, 0, 0x81, 0xbf, 7]).subarray(1), { target: "tahiti", rows: true }),
  object: () => disassemble(OBJECT),
};

/** The members that the release had, but for wording, which may change, and notes, which may be added. */
function known(result: Assembly | Disassembly): unknown {
  const { ok, code, target, wave, diagnostics }: Result = result;
  const place = ({ offset, size, isInstruction }: Row) => ({ offset, size, isInstruction });
  const fault = ({ severity, message, help, line, start, end }: Diagnostic) => {
    const level: "error" | "warning" | "note" = severity;
    return { level, message: typeof message, help: typeof help, line, start, end };
  };
  expect(code).toBeInstanceOf(Uint8Array);
  const shared = {
    ok,
    code: Buffer.from(code).toString("hex"),
    target,
    wave,
    faults: diagnostics.filter(({ severity }) => severity !== "note").map(fault),
  };
  if ("text" in result) {
    const row = (row: DecodedRow) => ({ ...place(row), text: row.text, hasRemark: row.remark !== "" });
    // A remark on odd words says what they are on each other processor, and there are more of those now.
    const text = result.text.replace(/; valid as \w+ on GFX1[12][^;\n]*/g, "");
    return { ...shared, text, rows: result.rows.map(row) };
  }
  const row = (row: AssembledRow) => ({ ...place(row), text: row.text, line: row.line });
  const relocation = ({ offset, kind, symbol, addend }: Relocation) => ({ offset, kind, symbol, addend });
  return { ...shared, rows: result.rows.map(row), relocations: result.relocations.map(relocation) };
}

test.beforeAll(() => init(readFileSync("web/pkg/gfxasm_bg.wasm")));

test("calls give what they gave", () => {
  const results = Object.fromEntries(Object.entries(CALLS).map(([name, call]) => [name, known(call())]));
  expect(results).toStrictEqual(JSON.parse(readFileSync(new URL("results.json", import.meta.url), "utf8")));
});

test("targets have their members", () => {
  const all: Target[] = targets();
  expect(all[0]).toMatchObject({ name: "gfx600", series: "GFX6", codeNames: ["tahiti"], waves: [64] });
  expect(all.find(({ name }) => name === "gfx1030")).toMatchObject({ series: "GFX10.3", waves: [32, 64] });
});

test("what untyped callers passed is taken or refused as before", () => {
  const call = (options: unknown): Assembly => Reflect.apply(assemble, undefined, ["s_endpgm", options]);
  expect(call(null).code).toHaveLength(4);
  expect(call({ rows: 1, mine: "ignored" }).rows).toHaveLength(1);
  for (const wrong of [
    { target: "fijj" },
    { target: 9 },
    { wave: 16 },
    { wave: "64" },
    { target: "fiji", wave: 32 },
  ]) {
    expect(() => call(wrong), JSON.stringify(wrong)).toThrow(Error);
  }
  expect(() => disassemble(OBJECT.subarray(0, 100))).toThrow(Error);
});
