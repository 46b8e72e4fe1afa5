/** The second wasm module, which has the checks and the emulator. The first screen does not wait for it. */

import url from "../../../web/pkg/emulator_bg.wasm?url";
import { download } from "./download";
import { type Program, Remote } from "./remote";

let module: Promise<ArrayBuffer> | undefined;

/** It is downloaded once, unless that fails. */
export function secondModule(): Promise<ArrayBuffer> {
  module ??= download(url).catch((error) => {
    module = undefined;
    throw error;
  });
  return module;
}

/** A worker with that module, which starts at its first call. */
export class LazyRemote<Served> {
  private remote: Remote<Served> | undefined;

  /** `lost` hears that the worker has ended, and all that it held with it. The next call starts another. */
  constructor(
    private readonly program: Omit<Program, "module">,
    private readonly lost: (reason: string) => void,
  ) {}

  readonly call: Remote<Served>["call"] = (method, ...args) => {
    this.remote ??= this.start();
    return this.remote.call(method, ...args);
  };

  close(): void {
    this.remote?.stop();
    this.remote = undefined;
  }

  private start(): Remote<Served> {
    const { title } = this.program;
    return new Remote(
      { ...this.program, module: secondModule() },
      {
        restarted: () => this.lost(`The ${title} stopped, which is a fault of ours`),
        unavailable: (reason) => {
          this.remote = undefined;
          this.lost(`The ${title} could not start (${reason}). Check the connection`);
        },
      },
    );
  }
}
