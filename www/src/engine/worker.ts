/** The worker: holds the core and a copy of the text, and answers the page's calls in order. */

import init, { Session } from "../../../web/pkg/gfxasm";
import type { Reply, Request } from "./protocol";

const reply = (message: Reply): void => postMessage(message);

/** The page sends the module among its calls, once it has arrived. */
let receive: (module: ArrayBuffer) => void;
const module = new Promise<ArrayBuffer>((resolve) => {
  receive = resolve;
});
const started = module.then((bytes) => init({ module_or_path: bytes })).then(() => new Session());
started.catch((error) => reply({ type: "unavailable", message: String(error) }));

// The lock is released when this worker ends, which is how the page learns of a silent death.
const holdLock = (): Promise<never> => {
  reply({ type: "locked" });
  return new Promise(() => {});
};
// A frame on another site may be denied locks. There the page's watchdog has to do.
navigator.locks?.request(self.name, holdLock).catch(() => {});

addEventListener("message", ({ data }: MessageEvent<Request | ArrayBuffer>) =>
  data instanceof ArrayBuffer ? receive(data) : void answer(data),
);

async function answer({ id, method, args }: Request): Promise<void> {
  const session = await started;
  try {
    reply({ type: "result", id, value: Reflect.apply(session[method], session, args) });
  } catch (error) {
    // After a trap or a stack overflow, the module's memory cannot be trusted.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) reply({ type: "crashed" });
    else reply({ type: "refused", id, message: error instanceof Error ? error.message : String(error) });
  }
}
