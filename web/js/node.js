/** The entry for Node.js, whose fetch reads no files. */

import { readFile } from "node:fs/promises";
import { init as initWith } from "./index.js";

export { assemble, codeObjects, decodeInstruction, disassemble, targets, toSource } from "./index.js";

export async function init(wasm) {
  await initWith(wasm ?? (await readFile(new URL("../pkg/gfxasm_bg.wasm", import.meta.url))));
}
