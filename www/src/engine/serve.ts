import type { Reply, Request } from "./protocol";

const reply = (message: Reply): void => postMessage(message);

/** A worker's side: makes one object from a wasm module, and answers the page's calls of it in order. */
export function serve(start: (module: ArrayBuffer) => Promise<object>): void {
  /** The page sends the module among its calls, once it has arrived. */
  let receive: (module: ArrayBuffer) => void;
  const started = new Promise<ArrayBuffer>((resolve) => {
    receive = resolve;
  }).then(start);
  started.catch((error) => reply({ type: "unavailable", message: String(error) }));

  // The lock is released when this worker ends, which is how the page learns of a silent death.
  const holdLock = (): Promise<never> => {
    reply({ type: "locked" });
    return new Promise(() => {});
  };
  // A frame on another site may be denied locks. There the page's watchdog has to do.
  navigator.locks?.request(self.name, holdLock).catch(() => {});

  addEventListener("message", ({ data }: MessageEvent<Request | ArrayBuffer>) =>
    data instanceof ArrayBuffer ? receive(data) : void started.then((served) => answer(served, data)),
  );
}

function answer(served: object, { id, method, args }: Request): void {
  try {
    reply({ type: "result", id, value: Reflect.apply(Reflect.get(served, method), served, args) });
  } catch (error) {
    // After a trap or a stack overflow, the module's memory cannot be trusted.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) reply({ type: "crashed" });
    else reply({ type: "refused", id, message: error instanceof Error ? error.message : String(error) });
  }
}
