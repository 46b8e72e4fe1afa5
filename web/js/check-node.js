/** The entry `gfxasm/check` for Node.js, whose fetch reads no files. */

import { readFile } from "node:fs/promises";
import { init as initWith } from "./check.js";

export { check, comparePrograms } from "./check.js";

export async function init(wasm) {
  await initWith(wasm ?? (await readFile(new URL("../pkg/emulator_bg.wasm", import.meta.url))));
}
