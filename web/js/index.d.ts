import type {
  Assembly,
  CodeObject,
  DecodedInstruction,
  Disassembly,
  ObjectFormat,
  Options,
  Target,
} from "./types.js";

export type * from "./types.js";

/** What `assemble` takes beyond the options of all calls. */
export interface BuildOptions extends Options {
  /** The sort of file to make, which the result's `object` then holds. */
  object?: ObjectFormat | undefined;
  /** Symbols that are set before the first line. */
  symbols?: Record<string, number | bigint> | undefined;
  /** Gives the file that `.include` or `.incbin` names. What it throws becomes a diagnostic. */
  files?: ((name: string) => Uint8Array | string | undefined) | undefined;
}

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
export function assemble(source: string, options?: BuildOptions): Assembly;

/**
 * Decodes raw machine code or a code object, given as bytes, or hex, given as a string.
 * Of several code objects it takes the first for the target, or else the first of all.
 *
 * @throws As `assemble` does, and for a code object that cannot be read.
 */
export function disassemble(code: Uint8Array | string, options?: Options): Disassembly;

/**
 * The instruction that `code` starts with, as data; `undefined` where `disassemble` would give `.long`.
 *
 * @throws As `assemble` does.
 */
export function decodeInstruction(
  code: Uint8Array,
  options: Pick<Options, "wave"> & { target: string },
): DecodedInstruction | undefined;

/**
 * The code objects in a file: a code object itself, a bundle, an archive or a host program.
 *
 * @throws If it holds none, or is damaged.
 */
export function codeObjects(file: Uint8Array): CodeObject[];

/**
 * A source that makes an equal code object; with `symbols`, only those functions and what they need.
 *
 * @throws If the object cannot be read, or lacks one of the symbols.
 */
export function toSource(object: Uint8Array, symbols?: string[]): string;

/** Every processor, oldest first. */
export function targets(): Target[];
