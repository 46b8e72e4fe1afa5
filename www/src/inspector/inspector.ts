import { redo, undo } from "@codemirror/commands";
import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Inspection, Problem, Span } from "../core";
import { lightSpan } from "../editor/marks";
import { applyEdit, describeProblem } from "../editor/problems";
import type { Engine } from "../engine/engine";
import { brief } from "../reference/brief";
import { button, h, refill } from "../ui/dom";
import { confirm, messageOf } from "../ui/notices";
import { BitDiagram } from "./bits";
import { drawOperand } from "./operands";

/** One row of one line, both counted from 0. */
export interface Place {
  line: number;
  row: number;
}

export interface Findings extends Place {
  rowCount: number;
  inspection: Inspection | undefined;
  problems: Problem[];
}

/** The pane that explains the instruction at the cursor. */
export class Inspector {
  private diagram: BitDiagram | undefined;
  private shown = "";
  /** The text that the findings on show were made for. */
  private basis: Text | undefined;

  constructor(
    private readonly element: HTMLElement,
    private readonly view: EditorView,
    private readonly engine: Engine,
    private readonly selectRow: (row: number) => void,
  ) {
    element.tabIndex = 0;
    element.addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
      event.preventDefault();
      (event.shiftKey ? redo : undo)(view);
    });
    view.contentDOM.addEventListener("pointermove", (event) => {
      const found = view.posAndSideAtCoords(event);
      this.diagram?.lightAt(found ? found.pos - Number(found.assoc < 0) : undefined);
    });
    view.contentDOM.addEventListener("pointerleave", () => this.diagram?.lightAt(undefined));
  }

  show(findings: Findings): void {
    const { view } = this;
    const basis = view.state.doc;
    const content = JSON.stringify(findings);
    if (content === this.shown && basis === this.basis) return;
    this.shown = content;
    this.basis = basis;

    const { inspection, problems } = findings;
    // The browser moves the focus while elements are replaced, which can be in the middle of an update.
    const light = (span: Span | undefined): void =>
      queueMicrotask(() =>
        view.dispatch({ effects: lightSpan.of(view.state.doc === basis ? span : undefined) }),
      );
    const flip = (column: number, bit: number): void => void this.flip(findings, column, bit, basis);
    light(undefined);
    this.diagram = inspection && new BitDiagram(inspection.encodings, { flip, light });
    refill(
      this.element,
      ...problems.map((problem) => describeProblem(view, problem, basis)),
      inspection && this.heading(inspection, findings),
      this.diagram?.element,
      inspection && explanation(inspection),
      !inspection && problems.length === 0 && hint(),
    );
  }

  private heading({ title, entry }: Inspection, { row, rowCount }: Findings): HTMLElement {
    const step = (sign: string, label: string, by: number): HTMLElement =>
      button(sign, () => this.selectRow((row + by + rowCount) % rowCount), {
        class: "tool",
        "aria-label": label,
        "data-focus": label,
      });
    return h(
      "div.heading",
      {},
      h("h2", {}, title),
      entry && h("p.summary", {}, ...brief(entry)),
      this.diagram?.readout,
      rowCount > 1 &&
        h(
          "div.stepper",
          {},
          step("‹", "Previous instruction of this line", -1),
          `${row + 1} of ${rowCount}`,
          step("›", "Next instruction of this line", 1),
        ),
    );
  }

  private async flip({ line, row }: Place, column: number, bit: number, basis: Text): Promise<void> {
    if (this.view.state.doc !== basis) return;
    try {
      applyEdit(this.view, await this.engine.call("flip", line, row, column, bit), basis);
    } catch (error) {
      confirm(`Bit ${bit} was not flipped: ${messageOf(error)}.`);
    }
  }
}

function explanation({ sentences, operands }: Inspection): HTMLElement {
  const list = h("ul.sentences", {}, ...sentences.map((sentence) => h("li", {}, sentence)));
  return h("div.explanation", {}, ...operands.map(drawOperand), sentences.length > 0 && list);
}

function hint(): HTMLElement {
  return h("p.hint", {}, "Put the cursor on an instruction to see its bits. Click a bit to flip it.");
}
