import type { Debugger } from "../../../web/pkg/emulator";
import { LazyRemote } from "../engine/second";

export type * from "../../../web/pkg/emulator";

/** One run, in a worker of its own, so that it never holds up the assembler. */
export class Emulator extends LazyRemote<Debugger> {
  constructor(lost: (reason: string) => void) {
    const spawn = (name: string): Worker =>
      new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name });
    super({ title: "emulator", spawn }, lost);
  }
}
