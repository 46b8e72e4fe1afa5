/** The entry `gfxasm/emulator` for Node.js, whose fetch reads no files. */

import { readFile } from "node:fs/promises";
import { init as initWith } from "./emulator.js";

export { launch } from "./emulator.js";

export async function init(wasm) {
  await initWith({
    core: wasm?.core ?? (await readFile(new URL("../pkg/gfxasm_bg.wasm", import.meta.url))),
    emulator: wasm?.emulator ?? (await readFile(new URL("../pkg/emulator_bg.wasm", import.meta.url))),
  });
}
