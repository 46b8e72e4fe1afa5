import type { Text } from "@codemirror/state";
import type { Checker, Findings, Reading } from "../../../web/pkg/emulator";
import type { NamedFile, Settings } from "../core";
import type { PatientView } from "../editor/patient";
import { coalesce } from "../engine/coalesce";
import type { Arguments, Method, Result } from "../engine/protocol";
import { Stopped } from "../engine/remote";
import { LazyRemote } from "../engine/second";
import { byId, grouped } from "../ui/dom";
import { messageOf } from "../ui/notices";
import { NO_FINDINGS, showFindings } from "./findings";

export type * from "../../../web/pkg/emulator";

/** The text is checked once the keys have rested this long. */
export const TYPING_MS = 250;
/** In characters. The worker holds a second copy of all that is made of a text. */
const LONGEST_TEXT = 16_000_000;
/** Findings are fetched for the stretch of this many lines that is on the screen, and one on either side. */
const STRETCH_LINES = 400;

export interface Subject {
  readonly editor: PatientView;
  readonly files: NamedFile[];
  /** With the processor that is kept through edits. */
  readonly steadySettings: Settings;
}

/** All that the worker's answers depend on. */
interface Basis {
  doc: Text;
  files: NamedFile[];
  reading: Reading;
}

export function checker(lost: (reason: string) => void): LazyRemote<Checker> {
  const spawn = (name: string): Worker =>
    new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name });
  return new LazyRemote({ title: "checker", spawn }, lost);
}

/** Has the text checked in a worker of its own, so that the columns never wait for it. */
export class Checks {
  /** They hear when there are new answers to ask for, or `failure` has been set. */
  readonly listeners = new Set<() => void>();
  /** Why the text is not checked. */
  failure: string | undefined;

  /** For calls that are not about the text. */
  readonly worker = checker((reason) => this.fail(reason));
  private readonly refresh = coalesce(
    () => this.fetch(),
    (error) => error instanceof Stopped || this.fail(messageOf(error)),
  );
  private held: Basis | undefined;
  /** The last that the listeners heard of. */
  private announced: Basis | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isDue = false;
  private stretch = 0;

  /** `found` hears that the editor has other findings than before. */
  constructor(
    private readonly subject: Subject,
    private readonly found: () => void,
  ) {}

  /** The text or the settings have changed. */
  changed(): void {
    clearTimeout(this.timer);
    this.isDue = false;
    byId("playground").dataset.checked = "false";
  }

  /** The rows of that change have been painted. */
  painted(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.isDue = true;
      this.refresh();
    }, TYPING_MS);
  }

  scrolled(): void {
    if (!this.failure && this.stretch !== this.stretchOnScreen()) this.refresh();
  }

  /** Gives nothing if the worker does not have the present text, or that changes before it answers. */
  async ask<M extends Method<Checker>>(
    method: M,
    ...args: Arguments<Checker[M]>
  ): Promise<Result<Checker[M]> | undefined> {
    const { held } = this;
    if (!this.isCurrent(held)) return undefined;
    const answer = await this.worker.call(method, ...args);
    return this.isCurrent(held) ? answer : undefined;
  }

  /** Like `ask`, but does not wait for the keys to rest. It does not wait for the module to arrive, either. */
  readonly askNow: Checks["ask"] = async (method, ...args) => {
    if (!this.announced) return undefined;
    await this.read();
    return this.ask(method, ...args);
  };

  private async read(): Promise<void> {
    if (this.isCurrent(this.held)) return;
    const basis = this.basis();
    refuseIfTooLong(basis.doc);
    this.held = basis;
    await this.worker.call("read", basis.doc.toString(), basis.reading, basis.files);
  }

  private async fetch(): Promise<void> {
    if (!this.isDue) return;
    await this.read();
    this.stretch = this.stretchOnScreen();
    const [first, end] = [Math.max(0, this.stretch - 1) * STRETCH_LINES, (this.stretch + 2) * STRETCH_LINES];
    const findings = await this.ask("findings", first, end, !this.subject.steadySettings.view);
    if (findings) this.show(findings, undefined);
  }

  private fail(reason: string): void {
    this.held = undefined;
    this.show(NO_FINDINGS, `${reason}.`);
  }

  private show(findings: Findings, failure: string | undefined): void {
    const isNews = this.held !== this.announced || failure !== this.failure;
    this.announced = this.held;
    this.failure = failure;
    if (showFindings(this.subject.editor, { ...findings, failure })) this.found();
    if (isNews) for (const listener of this.listeners) listener();
    if (this.isDue) byId("playground").dataset.checked = "true";
  }

  private stretchOnScreen(): number {
    const { state, viewport } = this.subject.editor;
    return Math.floor(state.doc.lineAt(viewport.from).number / STRETCH_LINES);
  }

  private basis(): Basis {
    const { editor, files, steadySettings } = this.subject;
    const { kind, input, source, wave, byteOrder, columns, literal } = steadySettings;
    const reading = { kind, input, source, wave, byteOrder, columns, literal };
    return { doc: editor.latest.doc, files, reading };
  }

  private isCurrent(held: Basis | undefined): boolean {
    const { doc, files, reading } = this.basis();
    return (
      held?.doc === doc && held.files === files && JSON.stringify(held.reading) === JSON.stringify(reading)
    );
  }
}

export function refuseIfTooLong(text: { length: number }): void {
  if (text.length <= LONGEST_TEXT) return;
  throw new Error(`The page checks up to ${grouped(LONGEST_TEXT)} characters; \`gfxasm check\` takes more`);
}
