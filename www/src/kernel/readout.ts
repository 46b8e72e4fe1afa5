import type { EditorState } from "@codemirror/state";
import type { Probe } from "../checks/checks";
import { button, grouped, h, prose, refill } from "../ui/dom";
import { otherEnd } from "./arrows";
import { describeLive, lineNow, lineThen, liveOn, shapeOf } from "./shape";

/** Says in words what the gutters and the lights show, for the line at the cursor. */
export class Readout {
  readonly element = h("div.at-cursor");

  constructor(private readonly goTo: (line: number) => void) {}

  show(state: EditorState, probe: Probe | undefined): void {
    const [shape, line] = [shapeOf(state), lineThen(state, state.selection.main.head)];
    const [live, end] = [shape && liveOn(shape, line), shape && otherEnd(shape.arrows, line)];
    const link = (label: string, goal: number | undefined): HTMLElement | false =>
      goal !== undefined &&
      button(`${label} ${grouped(lineNow(state, goal) + 1)}`, () => this.goTo(goal), { "data-focus": label });
    refill(
      this.element,
      h(
        "p",
        {},
        live && h("i.swatch"),
        live && `Live: ${describeLive(live)}. `,
        end && link(end.isGoal ? "Branches to line" : "Reached from line", end.line),
      ),
      probe
        ? h(
            "p",
            {},
            ...prose(probe.text),
            " ",
            link("Last write:", probe.lastWrite),
            " ",
            link("Next read:", probe.nextRead),
          )
        : h(
            "p.hint",
            {},
            "Point at a register for its ",
            h("span.written", {}, "writes"),
            " and ",
            h("span.read", {}, "reads"),
            ", or at a literal.",
          ),
    );
  }
}
