/** "Try it" in a reference entry: one instruction, run on inputs that the reader can edit. */

import "../../styles/run.css";
import type { Trial } from "../core";
import { coalesce } from "../engine/coalesce";
import { type Engine, Stopped } from "../engine/engine";
import { fill, h, prose } from "../ui/dom";
import { messageOf } from "../ui/notices";
import { Emulator } from "./emulator";
import { linesOf, PLAIN, valuesHelp } from "./form";
import { Notes } from "./notes";
import { sentence } from "./parts";
import { Readout } from "./readout";

/** One entry is open at a time, so all share a worker. */
let open: Tryout | undefined;
const emulator = new Emulator((reason) => open?.fail(reason));

export function tryOut(trial: Trial, engine: Engine): HTMLElement {
  open = new Tryout(trial, engine);
  return open.element;
}

class Tryout {
  private readonly text = h("input", PLAIN);
  private readonly set = h("textarea", { ...PLAIN, wrap: "off" });
  private readonly onward = h("a", {}, "Open in the Run view");
  private readonly problem = h("p.refusal", { role: "alert" });
  private readonly notes = new Notes();
  private readonly update = coalesce(
    () => this.run(),
    (error) => error instanceof Stopped || this.fail(messageOf(error)),
  );
  private readonly readout = new Readout(this.update, (part) => emulator.call("picture", part));
  readonly element: HTMLElement;
  private hasInputs = false;

  constructor(
    private readonly trial: Trial,
    private readonly engine: Engine,
  ) {
    this.text.value = trial.text;
    const fields = h(
      "div.fields",
      {},
      h("label", {}, h("small", {}, `Instruction, on ${trial.processor}`), this.text),
      h("label", {}, h("small", {}, "Inputs, one on each line"), this.set),
    );
    fields.addEventListener("input", () => {
      this.readout.reset();
      this.update();
    });
    const aside = h("div.aside", {}, valuesHelp(), this.onward);
    this.element = h("div.run", {}, fields, this.problem, aside, this.notes.element, this.readout.element);
    this.readout.element.hidden = true;
    this.update();
  }

  fail(reason: string): void {
    fill(this.problem, ...prose(sentence(reason.replace(/^line 1: /, ""))));
    this.readout.element.hidden = true;
    this.notes.show([]);
  }

  private async run(): Promise<void> {
    const { engine, trial } = this;
    if (!this.hasInputs) {
      const lines = await emulator.call("defaultInputs", Uint32Array.from(trial.words), trial.processor);
      Object.assign(this.set, { value: lines.join("\n"), rows: Math.max(2, lines.length) });
      this.hasInputs = true;
    }
    const [text, inputs] = [`${this.text.value}\n`, { set: linesOf(this.set.value) }];
    const settings = { source: trial.processor, kind: "assembly", view: "run", inputs } as const;
    this.onward.href = await engine.call("makeLink", location.href, { text, settings, line: 1 });
    const executable = await engine.call("snippetExecutable", text, settings);
    // The pseudocode is that of the machine before the step, and all else is from after it.
    const look = this.readout.look();
    const [{ refusal }, before, , after] = await Promise.all([
      emulator.call("launch", executable, inputs, []),
      emulator.call("scene", look),
      emulator.call("step"),
      emulator.call("scene", look),
    ]);
    if (!before || !after) throw new Error(refusal?.message);
    fill(this.problem);
    this.readout.element.hidden = false;
    // A snippet always has LDS, which says nothing about most instructions.
    const areas = after.areas.filter(({ isBuffer, isUsed }) => isBuffer || isUsed);
    this.readout.show({ ...after, next: before.next, touched: before.touched, areas });
    this.notes.show(after.fault ? [after.fault, ...after.notes] : after.notes);
  }
}
