/** The package's entry, which index.d.ts documents. The rest of the module is the page's own. */

import * as core from "../pkg/gfxasm.js";

let isLoaded = false;

function loaded() {
  if (!isLoaded) throw new Error("gfxasm is not loaded: `await init()` first");
  return core;
}

/** The module takes only an object, with a boolean for `rows`. */
function sharedOptions(options) {
  const { target, wave, rows } = options ?? {};
  return { target, wave, rows: Boolean(rows) };
}

export async function init(wasm) {
  await core.default({ module_or_path: wasm });
  isLoaded = true;
}

export function assemble(source, options) {
  if (typeof source !== "string") throw new TypeError("the source must be a string");
  return loaded().assemble(source, { ...sharedOptions(options), input: options?.input });
}

export function disassemble(code, options) {
  if (typeof code === "string") return loaded().disassembleHex(code, sharedOptions(options));
  if (!ArrayBuffer.isView(code)) throw new TypeError("the code must be a Uint8Array or a string");
  return loaded().disassemble(
    new Uint8Array(code.buffer, code.byteOffset, code.byteLength),
    sharedOptions(options),
  );
}

export function targets() {
  return loaded().targets();
}
