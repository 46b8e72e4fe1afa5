import type { FunctionDifference, Report } from "./check-types.js";
import type { BuildOptions } from "./index.js";

export type * from "./check-types.js";

/** How to read a program, as for `assemble`. */
export type CheckOptions = Pick<BuildOptions, "target" | "wave" | "input" | "files">;

/**
 * Loads the WebAssembly module that this entry shares with the emulator. Await this once.
 *
 * @param wasm The URL or the bytes of `gfxasm/emulator.wasm`, where the package cannot find the file by itself.
 */
export function init(wasm?: string | Uint8Array): Promise<void>;

/**
 * Looks for missing waits, hazards and registers that a kernel does not have, in assembly, a listing or hex, and
 * gives each function's figures. For a code object, pass what `toSource` makes of it.
 *
 * @throws If the options are wrong.
 */
export function check(source: string, options?: CheckOptions): Report;

/**
 * Matches functions by name and their instructions by operation. Labels and the numbers of registers make no
 * difference. The functions of `before` come first, and then those that are new.
 *
 * @throws If either program has an error, or its options are wrong.
 */
export function comparePrograms(
  before: string,
  after: string,
  options?: { before?: CheckOptions | undefined; after?: CheckOptions | undefined },
): FunctionDifference[];
