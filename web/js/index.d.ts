import type { Assembly, Disassembly, Options, Target } from "./types.js";

export type * from "./types.js";

/**
 * Loads the WebAssembly module. Await this once, before any other call.
 *
 * @param wasm The module's URL or its bytes, where the package cannot find the file by itself.
 */
export function init(wasm?: string | Uint8Array): Promise<void>;

/**
 * Assembles a program or a tool's listing. Faults in the source are diagnostics, not exceptions.
 *
 * @throws If the options name no processor that gfxasm covers, a wave size that it lacks, or an unknown `input`.
 */
export function assemble(source: string, options?: Options): Assembly;

/**
 * Decodes raw machine code or a code object, given as bytes, or hex, given as a string.
 *
 * @throws As `assemble` does, and for a code object that cannot be read.
 */
export function disassemble(code: Uint8Array | string, options?: Options): Disassembly;

/** Every processor, oldest first. */
export function targets(): Target[];
