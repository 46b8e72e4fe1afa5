/** The entry `gfxasm/emulator`, which emulator.d.ts documents. */

import initEmulator, { Machine as Handle } from "../pkg/emulator.js";
import { executableOfBytes, executableOfText } from "../pkg/gfxasm.js";
import { bytesOf, resolver, sharedOptions } from "./arguments.js";
import { init as initCore } from "./index.js";

let isLoaded = false;

export async function init(wasm) {
  await Promise.all([initCore(wasm?.core), initEmulator({ module_or_path: wasm?.emulator })]);
  isLoaded = true;
}

export function launch(program, options) {
  if (!isLoaded) throw new Error("the emulator is not loaded: `await init()` from gfxasm/emulator first");
  const { input, files } = options ?? {};
  const [shared, read] = [sharedOptions(options), resolver(files ?? (() => undefined))];
  const executable =
    typeof program === "string"
      ? executableOfText(program, { ...shared, input }, read)
      : executableOfBytes(bytesOf(program, "the program must be a string or a Uint8Array"), shared);
  return new Machine(new Handle(executable, options ?? {}, read));
}

/** The module would take any value for a whole number, and use what is left of it. */
function whole(number, least, what) {
  if (Number.isInteger(number) && number >= least && number < 2 ** 32) return number;
  throw new TypeError(`${what} must be a whole number from ${least} up`);
}

class Machine {
  #handle;

  constructor(handle) {
    this.#handle = handle;
  }

  run(options) {
    const { budget = Infinity, breakpoints = [] } = options ?? {};
    if (!(budget > 0)) throw new TypeError("the budget must be a number above 0");
    const lines = Uint32Array.from(breakpoints, (line) => whole(line, 1, "a line"));
    return this.#handle.run(Math.ceil(budget), lines);
  }

  step() {
    return this.#handle.step();
  }

  stepBack() {
    return this.#handle.stepBack();
  }

  watch(wave) {
    return this.#handle.watch(whole(wave, 0, "a wave"));
  }

  location() {
    return this.#handle.location();
  }

  register(name) {
    return this.#handle.register(String(name));
  }

  set(setting) {
    this.#handle.set(String(setting));
  }

  buffer(argument) {
    return this.#handle.buffer(whole(argument, 0, "an argument"));
  }

  fault() {
    return this.#handle.fault();
  }

  warnings() {
    return this.#handle.warnings();
  }

  free() {
    this.#handle.free();
  }
}
