/** The Run view: the text's program in the emulator, one instruction at a time or all at once. */

import "../../styles/run.css";
import { goToLine } from "../editor/go-to";
import { coalesce } from "../engine/coalesce";
import { Stopped } from "../engine/engine";
import { byId, fill, h, prose } from "../ui/dom";
import { confirm, messageOf } from "../ui/notices";
import type { Host, SideView } from "../views";
import type { Scene } from "./emulator";
import { Form } from "./form";
import { breakpointLines, markCurrent, showMarks, toggleBreakpoint } from "./marks";
import { Notes } from "./notes";
import { sentence } from "./parts";
import { Readout } from "./readout";
import { type RunHost, Runner } from "./runner";
import { type Commands, commandOf, Toolbar } from "./toolbar";

/** After an edit, the program starts again once the keys have rested this long. */
const TYPING_MS = 250;

export function create(host: Host): SideView {
  return new RunView({
    editor: host.editor,
    text: () => ({ doc: host.editor.latest.doc, files: host.files, settings: host.settings }),
    executable: () => host.engine.call("executable"),
    setInputs: (inputs) => host.configure({ inputs }),
    takesKeys: () => !byId("playground").inert,
  });
}

export class RunView implements SideView {
  private readonly runner: Runner;
  private readonly commands: Commands = {
    run: () => (this.runner.isRunning ? this.runner.stop() : this.start()),
    step: () => this.runner.isRunning || this.runner.step(),
    back: () => this.runner.isRunning || this.runner.back(),
    restart: () => this.runner.restart(),
    breakpoint: () => {
      const [line, isSet] = toggleBreakpoint(this.host.editor);
      confirm(`Line ${line} has ${isSet ? "a" : "no"} breakpoint.`);
    },
    watch: (wave) => this.runner.watch(wave),
    showNotes: () => this.notes.element.focus(),
  };
  private readonly toolbar = new Toolbar(this.commands);
  private readonly form = new Form((inputs) => this.host.setInputs(inputs));
  private readonly problem = h("p.refusal");
  private readonly fault = new Notes((line) => this.goTo(line));
  private readonly notes = new Notes((line) => this.goTo(line));
  private readonly readout = new Readout(
    coalesce(
      () => this.draw(false),
      (error) => error instanceof Stopped || this.fail(messageOf(error)),
    ),
    (part) => this.runner.emulator.call("picture", part),
    {
      register: ({ name, typeName }, lane, text) =>
        this.edit(this.runner.emulator.call("editRegister", name, typeName, lane, text)),
      memory: (part, cell, text) => this.edit(this.runner.emulator.call("editMemory", part, cell, text)),
    },
  );
  private readonly panes = h("div.panes", {}, this.form.element, this.readout.element, this.notes.element);
  readonly element = h(
    "div.run",
    {},
    this.toolbar.element,
    h("div", { role: "alert" }, this.problem, this.fault.element),
    this.panes,
  );
  private scene: Scene | undefined;
  private isShown = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly host: RunHost) {
    this.runner = new Runner(host, {
      inputs: () => this.form.read(),
      breakpoints: () => breakpointLines(host.editor),
      launched: (outcome) => {
        const { refusal } = outcome;
        this.form.showOutcome(outcome);
        this.readout.reset();
        fill(this.problem, ...(refusal && !refusal.field ? prose(sentence(refusal.message)) : []));
      },
      failed: (reason) => this.fail(reason),
      draw: (hasMoved) => this.draw(hasMoved),
      busy: (isBusy) => this.element.setAttribute("data-busy", `${isBusy || this.timer !== undefined}`),
    });
    this.readout.element.hidden = true;
    // Captured, because the editor has other uses for some of the keys.
    addEventListener("keydown", (event) => this.onKey(event), { capture: true, signal: host.signal });
    host.signal?.addEventListener("abort", () => this.cancelTimer());
  }

  update(isShown: boolean): void {
    const wasShown = this.isShown;
    this.isShown = isShown;
    showMarks(this.host.editor, isShown);
    this.form.show(this.host.text().settings.inputs);
    const { isStale } = this.runner;
    if (isStale || !isShown) this.runner.stop();
    this.cancelTimer();
    if (isShown && !wasShown) this.runner.refresh(true);
    else if (isShown && isStale) {
      this.element.setAttribute("data-busy", "true");
      this.timer = setTimeout(() => {
        this.cancelTimer();
        this.runner.refresh(false);
      }, TYPING_MS);
    }
  }

  /** A run that is over starts again. */
  start(): void {
    this.runner.run(Boolean(this.scene?.progress.isOver));
  }

  private cancelTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private onKey(event: KeyboardEvent): void {
    const command = this.isShown && this.host.takesKeys() && commandOf(event);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    this.commands[command]();
  }

  private async edit(made: Promise<void>): Promise<void> {
    await made;
    await this.draw(false);
  }

  private async draw(hasMoved: boolean): Promise<void> {
    const scene = await this.runner.emulator.call("scene", this.readout.look(hasMoved));
    this.show(scene, hasMoved);
    if (scene && hasMoved) this.readout.revealChanges(scene);
    if (hasMoved && scene?.progress.isOver) await this.revealPicture();
  }

  /** By hand, since `scrollIntoView` would also scroll a page that has this one in a frame. */
  private async revealPicture(): Promise<void> {
    const { canvas, element } = this.readout.memory;
    await canvas.refresh();
    if (!canvas.element.hidden) this.panes.scrollTop = Math.max(this.panes.scrollTop, element.offsetTop);
  }

  private show(scene: Scene | undefined, hasMoved: boolean): void {
    const { isRunning, isStale } = this.runner;
    this.scene = scene;
    // First, since it measures the editor, which is quick only until something else has changed.
    const line = isRunning || isStale ? undefined : (scene?.fault ?? scene?.next)?.line;
    const at =
      scene && line !== undefined
        ? { line, active: scene.active, hasFailed: Boolean(scene.fault) }
        : undefined;
    markCurrent(this.host.editor, at, hasMoved);
    this.toolbar.show(scene, isRunning);
    this.readout.element.hidden = !scene;
    if (scene) this.readout.show(scene);
    this.fault.show(scene?.fault ? [scene.fault] : []);
    this.notes.show(scene?.notes ?? []);
  }

  private fail(reason: string): void {
    this.form.showOutcome({ kernels: [], suggested: [], refusal: undefined });
    fill(this.problem, ...prose(sentence(reason)));
    this.show(undefined, false);
  }

  private goTo(line: number): void {
    const { editor } = this.host;
    goToLine(editor, line);
    editor.focus();
  }
}
