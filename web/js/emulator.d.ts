import type { Fault, Launch, Location, Pause, Warning } from "./emulator-types.js";
import type { BuildOptions } from "./index.js";

export type * from "./emulator-types.js";

/** How to read the program, as for `assemble`, and how to run it. `files` also gives each `@FILE`. */
export interface LaunchOptions extends Launch, Pick<BuildOptions, "target" | "wave" | "input" | "files"> {}

/**
 * Loads the emulator's WebAssembly module, and the core's as `init` of "gfxasm" does. Await this once.
 *
 * @param wasm The modules' URLs or their bytes, where the package cannot find the files by itself.
 */
export function init(wasm?: {
  core?: string | Uint8Array | undefined;
  emulator?: string | Uint8Array | undefined;
}): Promise<void>;

/**
 * Makes a machine that stands before the program's first instruction. The program is assembly, a listing or hex,
 * given as a string, or a code object or raw machine code, given as bytes.
 *
 * @throws If the program has an error, or the options do not fit it.
 */
export function launch(program: string | Uint8Array, options?: LaunchOptions): Machine;

/** A launch with its memory. One wave of the current group is watched: it steps, and its registers are read. */
export interface Machine {
  /**
   * Runs until every wave has ended, one fails, or one comes to a breakpoint and becomes the watched one.
   *
   * @param options `breakpoints` are lines, counted from 1. With a `budget`, it returns after about so many instructions.
   */
  run(options?: { breakpoints?: number[] | undefined; budget?: number | undefined }): Pause;
  /** The watched wave runs one instruction. Other waves run first if it is their turn. */
  step(): Pause;
  /** Undoes the watched wave's last instruction, and all that came after it. False if there is nothing to undo. */
  stepBack(): boolean;
  /** Watches another wave of the current group, counted from 0. False if there is no such wave. */
  watch(wave: number): boolean;
  /** The watched wave's next instruction, unless it has ended. */
  location(): Location | undefined;
  /** A register such as `s4`, `v1`, `exec_lo` or `scc`: one value, or one for each lane. */
  register(name: string): Uint32Array | undefined;
  /**
   * Changes registers of the watched wave to numbers, as in `v1=f32:0.5`.
   *
   * @throws If the setting is wrong.
   */
  set(setting: string): void;
  /** A copy of the buffer of an argument, counted from 0, if that is a buffer. */
  buffer(argument: number): Uint8Array | undefined;
  /** Why the run has stopped, if it has failed. */
  fault(): Fault | undefined;
  warnings(): Warning[];
  /** Gives its memory back now, and not only when it is collected. It cannot be used afterwards. */
  free(): void;
}
