import type { Arguments, Method, Reply, Request, Result } from "./protocol";

/** Far longer than the largest input takes. A worker that is silent this long is stuck. */
const PATIENCE_MS = 120_000;

interface Pending {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

export interface Listener {
  /** The worker died and there is a new one, which knows nothing yet. */
  restarted(): void;
  /** No worker can run here. */
  unavailable(reason: string): void;
}

/** What a worker is made of. */
export interface Program {
  /** What messages call it. */
  title: string;
  module: Promise<ArrayBuffer>;
  spawn(name: string): Worker;
}

/** The page's side of a worker that serves an object. Calls are answered in the order they were made. */
export class Remote<Served> {
  private worker: Worker | undefined;
  private readonly pending = new Map<number, Pending>();
  private nextId = 0;
  private watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly program: Program,
    private readonly listener: Listener,
  ) {
    this.start();
  }

  get available(): boolean {
    return this.worker !== undefined;
  }

  call<M extends Method<Served>>(method: M, ...args: Arguments<Served[M]>): Promise<Result<Served[M]>> {
    return new Promise((resolve, reject) => {
      if (!this.worker) throw new Stopped(this.program.title);
      const id = this.nextId++;
      this.pending.set(id, { resolve, reject });
      this.worker.postMessage({ id, method, args } satisfies Request);
      if (this.pending.size === 1) this.watch();
    });
  }

  private start(): void {
    const name = `gfxasm-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
    let worker: Worker;
    try {
      worker = this.program.spawn(name);
    } catch (error) {
      // Not at once: the listener may still be under construction.
      queueMicrotask(() => this.giveUp(String(error)));
      return;
    }
    this.worker = worker;
    let hasAnswered = false;
    const died = (reason: string): void => {
      if (this.worker !== worker) return;
      // One that never got as far as an answer would only die again.
      if (hasAnswered) this.restart();
      else this.giveUp(reason);
    };
    this.program.module.then(
      (bytes) => worker.postMessage(bytes),
      (error) => died(String(error)),
    );
    worker.addEventListener("error", (event) => died(event.message || "its script did not load"));
    worker.addEventListener("message", ({ data: reply }: MessageEvent<Reply>) => {
      if (this.worker !== worker) return;
      if (reply.type === "locked") void navigator.locks.request(name, () => died("it was stopped"));
      else if (reply.type === "unavailable") this.giveUp(reply.message);
      else if (reply.type === "crashed") died("it crashed");
      else {
        hasAnswered = true;
        const call = this.pending.get(reply.id);
        this.pending.delete(reply.id);
        this.watch();
        if (reply.type === "result") call?.resolve(reply.value);
        else call?.reject(new Error(reply.message));
      }
    });
  }

  private watch(): void {
    clearTimeout(this.watchdog);
    if (this.pending.size > 0) this.watchdog = setTimeout(() => this.restart(), PATIENCE_MS);
  }

  private restart(): void {
    this.stop();
    this.start();
    this.listener.restarted();
  }

  private giveUp(reason: string): void {
    this.stop();
    this.listener.unavailable(reason);
  }

  stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const call of this.pending.values()) call.reject(new Stopped(this.program.title));
    this.pending.clear();
    this.watch();
  }
}

/** The worker ended before it answered. The listener hears why. */
export class Stopped extends Error {
  constructor(title: string) {
    super(`the ${title} is not running`);
  }
}
