/** The package's entry, which index.d.ts documents. The rest of the module is the page's own. */

import * as core from "../pkg/gfxasm.js";
import { bytesOf, resolver, sharedOptions } from "./arguments.js";

/** Far more than one instruction. Copying all the rest would make a walk through code quadratic. */
const ENOUGH_FOR_ONE = 256;

let isLoaded = false;

function loaded() {
  if (!isLoaded) throw new Error("gfxasm is not loaded: `await init()` first");
  return core;
}

export async function init(wasm) {
  await core.default({ module_or_path: wasm });
  isLoaded = true;
}

export function assemble(source, options) {
  if (typeof source !== "string") throw new TypeError("the source must be a string");
  const { input, object, symbols, files } = options ?? {};
  return loaded().assemble(
    source,
    { ...sharedOptions(options), input },
    object,
    Object.keys(symbols ?? {}),
    BigInt64Array.from(Object.values(symbols ?? {}), BigInt),
    files && resolver(files),
  );
}

export function disassemble(code, options) {
  if (typeof code === "string") return loaded().disassembleHex(code, sharedOptions(options));
  const bytes = bytesOf(code, "the code must be a Uint8Array or a string");
  return loaded().disassemble(bytes, sharedOptions(options));
}

export function decodeInstruction(code, options) {
  const bytes = bytesOf(code, "the code must be a Uint8Array").subarray(0, ENOUGH_FOR_ONE);
  return loaded().decodeInstruction(bytes, sharedOptions(options));
}

export function codeObjects(file) {
  return loaded().codeObjects(bytesOf(file, "the file must be a Uint8Array"));
}

export function toSource(object, symbols = []) {
  if (!Array.isArray(symbols)) throw new TypeError("the symbols must be an array");
  return loaded().toSource(bytesOf(object, "the code object must be a Uint8Array"), symbols.map(String));
}

export function targets() {
  return loaded().targets();
}
