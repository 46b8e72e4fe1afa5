/** Carries out the Run view's commands, one after the other, on the text as it is then. */

import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { NamedFile, Settings } from "../core";
import { Stopped } from "../engine/engine";
import { messageOf } from "../ui/notices";
import { Emulator, type Inputs, type Launched } from "./emulator";

/** Between two pictures of a long run. */
const REFRESH_MS = 150;

/** Whatever has the text that runs: the playground, a snippet or an exercise. */
export interface RunHost {
  editor: EditorView;
  /** Ends the run for good. */
  signal?: AbortSignal;
  text(): { doc: Text; files: NamedFile[]; settings: Settings };
  executable(): Promise<Uint8Array>;
  setInputs(inputs: Inputs): void;
  takesKeys(): boolean;
}

export interface RunnerListener {
  inputs(): Inputs;
  /** Counted from 0. */
  breakpoints(): Uint32Array;
  launched(outcome: Launched): void;
  /** There is no machine, for a reason that is not the inputs. */
  failed(reason: string): void;
  /** Asks the emulator for a scene, at once, and draws it. `hasMoved` is for one at which a wave has stopped. */
  draw(hasMoved: boolean): Promise<void>;
  busy(isBusy: boolean): void;
}

/** All that a launch is made from. */
interface Basis {
  doc: Text;
  files: unknown;
  reading: string;
  inputs: string;
}

export class Runner {
  readonly emulator = new Emulator((reason) => {
    this.launched = undefined;
    this.listener.failed(reason);
  });
  /** Whether a command is taking more than one call, or is a run that may. */
  isRunning = false;
  private launched: Basis | undefined;
  private executable: Uint8Array | undefined;
  private queue = Promise.resolve();
  private waiting = 0;
  /** A command ends early if this changes. */
  private stops = 0;

  constructor(
    private readonly host: RunHost,
    private readonly listener: RunnerListener,
  ) {
    host.signal?.addEventListener("abort", () => {
      this.stop();
      // After the commands that are waiting, since any call would start the worker again.
      void this.queue.then(() => this.emulator.close());
    });
  }

  /** Whether the text or a setting has changed since the launch. */
  get isStale(): boolean {
    return this.changes().length > 0;
  }

  stop(): void {
    this.stops++;
  }

  /** Launches, if what is there is stale. */
  refresh(hasMoved: boolean): void {
    this.enqueue(() => this.listener.draw(hasMoved));
  }

  restart(): void {
    this.stop();
    this.enqueue(() => this.listener.draw(true), true);
  }

  /** With `restarts`, from the start. */
  run(restarts: boolean): void {
    const breakpoints = (): Uint32Array => this.listener.breakpoints();
    this.enqueue((isWanted) => {
      this.isRunning = true;
      return this.repeat(() => this.emulator.call("run", breakpoints()), isWanted);
    }, restarts);
  }

  step(): void {
    this.enqueue((isWanted) => this.repeat(() => this.emulator.call("step"), isWanted));
  }

  back(): void {
    this.enqueue(
      async () => void (await Promise.all([this.emulator.call("stepBack"), this.listener.draw(true)])),
    );
  }

  watch(wave: number): void {
    this.enqueue(
      async () => void (await Promise.all([this.emulator.call("watch", wave), this.listener.draw(true)])),
    );
  }

  /** Makes a call until it says that it is done. The worker is free between two, so it can be stopped. */
  private async repeat(call: () => Promise<boolean>, isWanted: () => boolean): Promise<void> {
    try {
      // Nearly every step is done at once, and asking for its scene now saves a trip to the worker.
      const isStep = !this.isRunning;
      let [isDone] = await Promise.all([call(), isStep && this.listener.draw(true)]);
      if (isDone && isStep) return;
      this.isRunning = true;
      for (let due = 0; !isDone && isWanted(); isDone = await call()) {
        if (performance.now() < due) continue;
        await this.listener.draw(false);
        due = performance.now() + REFRESH_MS;
      }
    } finally {
      this.isRunning = false;
    }
    await this.listener.draw(true);
  }

  private enqueue(command: (isWanted: () => boolean) => Promise<void>, restarts = false): void {
    const { stops } = this;
    const task = async (): Promise<void> => {
      try {
        if (restarts || this.isStale) await this.launch();
        await command(() => stops === this.stops);
      } catch (error) {
        // A worker that has ended tells why by itself.
        if (error instanceof Stopped) this.launched = undefined;
        else this.listener.failed(messageOf(error));
      }
      if (--this.waiting === 0) this.listener.busy(false);
    };
    this.waiting++;
    this.listener.busy(true);
    this.queue = this.queue.then(task);
  }

  private async launch(): Promise<void> {
    const { files } = this.host.text();
    const [inputs, isSameProgram] = [this.listener.inputs(), this.changes().every((key) => key === "inputs")];
    this.launched = this.basis();
    if (!isSameProgram || !this.executable) {
      this.executable = undefined;
      // The emulator's module arrives while the program is made.
      [this.executable] = await Promise.all([this.host.executable(), this.emulator.call("end")]);
    }
    this.listener.launched(await this.emulator.call("launch", this.executable, inputs, files));
  }

  private basis(): Basis {
    const { doc, files, settings } = this.host.text();
    const { kind, input, source, wave, byteOrder, inputs } = settings;
    const reading = JSON.stringify([kind, input, source, wave, byteOrder]);
    return { doc, files, reading, inputs: JSON.stringify(inputs ?? {}) };
  }

  private changes(): (keyof Basis)[] {
    const now = this.basis();
    return (Object.keys(now) as (keyof Basis)[]).filter((key) => now[key] !== this.launched?.[key]);
  }
}
