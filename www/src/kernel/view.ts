/** The Kernel view: the source at full width, with its branches, its live registers and its figures. */

import "../../styles/kernel.css";
import { Compartment, EditorState, type Extension, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { briefHelp } from "../editor/assist";
import { goToLine } from "../editor/go-to";
import { coalesce } from "../engine/coalesce";
import { button, byId, fill, h, prose, refill } from "../ui/dom";
import type { Host, SideView } from "../views";
import { arrowGutter } from "./arrows";
import { drawFigures } from "./figures";
import { liveGutter } from "./live";
import { drawOccupancy } from "./occupancy";
import { Outline } from "./outline";
import { Probing } from "./probing";
import { Readout } from "./readout";
import { lineNow, lineThen, setShape, shapeField, shapeOf, titleOf } from "./shape";

export function create(host: Host): SideView {
  return new KernelView(host);
}

class KernelView implements SideView {
  private readonly outline = new Outline(
    (index) => this.choose(index),
    () => this.host.editor.focus(),
  );
  private readonly readout = new Readout((line) => this.goTo(line));
  private readonly message = h("p.waiting", { role: "status" }, "Reading the text…");
  private readonly figures = h("div.sheets", { tabindex: 0, role: "group", "aria-label": "Figures" });
  private readonly details = h(
    "div.details",
    { hidden: true },
    h("div.outline-head", {}, h("h2", {}, "Outline"), h("small", {}, "instructions")),
    this.outline.element,
    this.figures,
  );
  /** A phone has room for the details or for the text. */
  private readonly opener = button(
    "Outline and figures",
    () => this.open(this.opener.ariaExpanded !== "true"),
    {
      class: "opens",
      "aria-expanded": "false",
    },
  );
  readonly element = h(
    "div.kernel",
    {},
    this.readout.element,
    h("div.panel", {}, this.opener, this.message, this.details),
  );

  private readonly probing: Probing;
  private readonly inEditor = new Compartment();
  private readonly extension: Extension;
  // The checks report their own failures.
  private readonly refresh = coalesce(
    () => this.fetchShape(),
    () => {},
  );
  private readonly refreshFigures = coalesce(
    () => this.fetchFigures(),
    () => {},
  );
  private isShown = false;
  /** The place in the outline of what the figures are for. */
  private selected = 0;

  constructor(private readonly host: Host) {
    const { editor, checks } = host;
    this.probing = new Probing(editor, checks, (probe) => this.readout.show(editor.state, probe));
    this.extension = [
      shapeField,
      liveGutter,
      arrowGutter,
      briefHelp.of(true),
      this.probing.extension,
      // Compilers indent with a tab, which would push the operands off a phone's screen.
      EditorState.tabSize.of(2),
      EditorView.updateListener.of(({ selectionSet }) => selectionSet && this.follow(false)),
    ];
    checks.listeners.add(this.refresh);
  }

  update(isShown: boolean): void {
    const { editor } = this.host;
    this.isShown = isShown;
    // A text that has just been opened has a state of its own.
    const [content, wanted] = [this.inEditor.get(editor.state), isShown ? this.extension : []];
    if ((content === this.extension) === isShown) return;
    const { inEditor } = this;
    editor.dispatch({
      effects: content ? inEditor.reconfigure(wanted) : StateEffect.appendConfig.of(inEditor.of(wanted)),
    });
    this.say("Reading the text…");
    this.refresh();
  }

  private open(isOpen: boolean): void {
    this.opener.ariaExpanded = `${isOpen}`;
  }

  private say(message: string): void {
    fill(this.message, ...prose(message));
    this.message.hidden = !message;
    this.details.hidden = this.readout.element.hidden = this.opener.hidden = Boolean(message);
  }

  private async fetchShape(): Promise<void> {
    const { editor, checks } = this.host;
    const shape = this.isShown ? await checks.ask("shape") : undefined;
    if (!this.isShown || !(shape || checks.failure)) return;
    const { lanes = [], others = [] } = shape?.arrows ?? {};
    byId("sheet").style.setProperty("--lanes", `${lanes.length + Math.min(others.length, 1)}`);
    editor.dispatch({ effects: setShape.of(shape) });
    if (!shape) this.say(checks.failure ?? "");
    else this.say(shape.outline.length > 0 ? "" : "The text has no instructions.");
    this.follow(true);
    this.probing.refresh();
  }

  /** Selects the innermost loop around the cursor, or else the last function to start above it. */
  private follow(isNew: boolean): void {
    const { state } = this.host.editor;
    const line = lineThen(state, state.selection.main.head);
    const found = shapeOf(state)?.outline.findLastIndex(
      ({ first, last, depth }) => first <= line && (depth === 0 || line <= last),
    );
    const index = Math.max(0, found ?? 0);
    if (isNew || index !== this.selected) this.select(index);
  }

  private select(index: number): void {
    this.selected = index;
    this.outline.show(shapeOf(this.host.editor.state)?.outline ?? [], index);
    this.refreshFigures();
  }

  private choose(index: number): void {
    const { editor } = this.host;
    goToLine(editor, lineNow(editor.state, shapeOf(editor.state)?.outline[index]?.first ?? 0), "start");
    // A loop may start on the same line as what is around it.
    this.select(index);
  }

  private goTo(line: number): void {
    const { editor } = this.host;
    goToLine(editor, lineNow(editor.state, line));
  }

  private async fetchFigures(): Promise<void> {
    const shape = shapeOf(this.host.editor.state);
    const section = shape?.outline[this.selected];
    const whole = shape?.outline.find((one) => one.function === section?.function);
    if (!shape || !section || !whole) return;
    const sheet = await this.host.checks.ask("figures", section.function, section.inner);
    if (!sheet) return;
    const sections = [...new Set([whole, section])];
    const title = sections.map(titleOf).join(" › ");
    fill(this.opener, h("code", {}, title), h("span", {}, `${sheet.waves} of ${sheet.most} waves`));
    refill(
      this.figures,
      h("h2", { title }, title),
      drawOccupancy(sheet),
      drawFigures(sheet, shape, sections, (line) => this.goTo(line)),
    );
  }
}
