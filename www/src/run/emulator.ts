import type { Debugger } from "../../../web/pkg/emulator";
import url from "../../../web/pkg/emulator_bg.wasm?url";
import { download } from "../engine/download";
import { Remote } from "../engine/remote";

export type * from "../../../web/pkg/emulator";

/** One run, in a worker of its own, so that it never holds up the assembler. */
export class Emulator {
  private remote: Remote<Debugger> | undefined;

  /** `lost` hears that the worker has ended, and its run with it. The next call starts another. */
  constructor(private readonly lost: (reason: string) => void) {}

  readonly call: Remote<Debugger>["call"] = (method, ...args) => {
    this.remote ??= this.start();
    return this.remote.call(method, ...args);
  };

  private start(): Remote<Debugger> {
    const spawn = (name: string): Worker =>
      new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name });
    return new Remote(
      { title: "emulator", module: download(url), spawn },
      {
        restarted: () => this.lost("The emulator stopped, which is a fault of ours"),
        unavailable: (reason) => {
          this.remote = undefined;
          this.lost(`The emulator could not start (${reason}). Check the connection`);
        },
      },
    );
  }
}
