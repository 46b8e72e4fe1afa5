import url from "../../../web/pkg/gfxasm_bg.wasm?url";
import type { Session } from "../core";
import { download } from "./download";
import { type Listener, Remote } from "./remote";

export { Stopped } from "./remote";

const module = download(url);

/** The core, in its worker. */
export class Engine extends Remote<Session> {
  constructor(listener: Listener) {
    const spawn = (name: string): Worker =>
      new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name });
    super({ title: "assembler", module, spawn }, listener);
  }
}
