import type { Text } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import type { Inspection, Line, Snapshot, Span, View } from "../core";
import { editorState } from "../editor/editor";
import { lightSpan, showLines } from "../editor/marks";
import { applyEdit, describeProblem, underline } from "../editor/problems";
import { coalesce } from "../engine/coalesce";
import { type Engine, Stopped } from "../engine/engine";
import { BitDiagram } from "../inspector/bits";
import { drawOperand } from "../inspector/operands";
import { pageLink } from "../router/page";
import { InlineRun } from "../run/inline";
import { button, fill, h, refill } from "../ui/dom";
import { confirm, messageOf, warn } from "../ui/notices";
import type { Edits } from "./edits";
import type { Snippet } from "./lesson";
import { contentOf, MOST_ROWS, viewOf } from "./measure";
import type { Observers } from "./observe";
import { review } from "./review";
import { Rows } from "./rows";

/** What the snippets of one lesson share. */
export interface Bench extends Observers {
  engine: Engine;
  signal: AbortSignal;
  edits: Edits;
  /** The series of each processor. */
  series: Map<string, string | undefined>;
}

export async function drawSnippet(snippet: Snippet, bench: Bench): Promise<HTMLElement> {
  const live = new LiveSnippet(snippet, await contentOf(bench.engine, snippet).catch(() => snippet), bench);
  await live.draw().catch(report);
  if (snippet.run) live.showRun(true);
  return live.element;
}

export function targetLabel(target: string, { series }: Bench): (Node | string)[] {
  return [h("strong", {}, series.get(target) ?? ""), " ", h("small", {}, target)];
}

/** An editor with its encodings beside it, and the bits of the cursor's line under it. */
class LiveSnippet {
  readonly element: HTMLElement;
  private readonly view = new EditorView();
  private readonly rows = new Rows(this.view, (anchor) => this.view.dispatch({ selection: { anchor } }));
  private readonly problems = h("div.problems", { role: "status" });
  private readonly bits = h("div.inspector");
  private readonly showsBits = h("input", { type: "checkbox" });
  private readonly occupancy = h("div.figure");
  private readonly run: InlineRun;
  private readonly runs = button("Run", () => this.showRun(!this.run.isShown), { class: "plays" });
  private readonly references = h("span.references");
  private readonly open = h("a.open", {}, "Open in the playground");
  private readonly reset = button("Reset", () => this.restore());
  private readonly refresh = coalesce(() => this.draw(), report);
  /** The text that the rows on show were made for. */
  private basis: Text | undefined;

  constructor(
    private readonly snippet: Snippet,
    private readonly original: Snapshot,
    private readonly bench: Bench,
  ) {
    const extensions = [
      this.rows.extension,
      EditorView.contentAttributes.of({ "aria-label": "Snippet" }),
      EditorView.updateListener.of((update) => this.onUpdate(update)),
    ];
    this.view.setState(editorState(bench.edits.of(snippet) ?? original.text, original.line, extensions));
    bench.signal.addEventListener("abort", () => this.view.destroy());
    this.reset.hidden = bench.edits.of(snippet) === undefined;
    this.showsBits.checked = Boolean(snippet.bits);
    this.showsBits.addEventListener("change", this.refresh);
    this.run = new InlineRun(this.view, bench.engine, original.settings, bench.signal);

    this.element = h(
      snippet.hex ? "div.snippet.machine-code" : "div.snippet",
      {},
      drawHeads(snippet, bench),
      h("div.code", {}, this.view.dom, this.rows.element, this.run.element),
      this.problems,
      this.occupancy,
      this.bits,
      h(
        "div.foot",
        {},
        this.runs,
        h("label", {}, this.showsBits, "Bits"),
        this.references,
        this.reset,
        this.open,
      ),
    );
    this.element.style.setProperty("--columns", `${original.settings.columns?.length}`);
  }

  showRun(isShown: boolean): void {
    Object.assign(this.runs, {
      textContent: isShown ? "Encodings" : "Run",
      className: isShown ? "" : "plays",
    });
    void this.run.show(isShown);
    this.refresh();
  }

  async draw(): Promise<void> {
    const { engine } = this.bench;
    const { doc } = this.view.state;
    const snapshot = this.snapshot();
    const { text, settings, line } = snapshot;
    const [view, inspection, link] = await Promise.all([
      viewOf(engine, snapshot),
      this.showsBits.checked ? engine.call("inspectSnippet", text, settings, line - 1) : undefined,
      engine.call("makeLink", location.href, snapshot),
    ]);
    // An edit made meanwhile has asked for another run.
    if (doc !== this.view.state.doc) return;
    const isNew = doc !== this.basis;
    if (isNew) this.showRows(view, doc);
    this.showBits(inspection, snapshot, doc);
    this.open.href = link;
    // The page need not wait for the checks' module.
    if (isNew && this.snippet.check) this.showReview(view, snapshot, doc).catch(report);
  }

  private async showReview({ problems }: View, snapshot: Snapshot, doc: Text): Promise<void> {
    const { warnings, occupancy } = await review(this.bench.checker, snapshot);
    if (doc !== this.view.state.doc) return;
    this.view.dispatch(underline(this.view, [...problems, ...warnings]));
    this.problems.append(...warnings.map((warning) => describeProblem(this.view, warning, doc)));
    fill(this.occupancy, this.snippet.check === "occupancy" && occupancy);
  }

  private showBits(inspection: Inspection | undefined, { text, settings, line }: Snapshot, doc: Text): void {
    const { engine } = this.bench;
    // The browser moves the focus while elements are replaced, which can be in the middle of an update.
    const light = (span: Span | undefined): void =>
      queueMicrotask(() =>
        this.view.dispatch({ effects: lightSpan.of(doc === this.view.state.doc ? span : undefined) }),
      );
    const flip = (column: number, bit: number): void =>
      void engine.call("flipSnippet", text, settings, line - 1, column, bit).then(
        (edit) => applyEdit(this.view, edit, doc),
        (error) => confirm(`Bit ${bit} was not flipped: ${messageOf(error)}.`),
      );
    light(undefined);
    const diagram = inspection && new BitDiagram(inspection.encodings, { flip, light });
    refill(
      this.bits,
      inspection && h("div.heading", {}, h("code", {}, inspection.title), diagram?.readout),
      diagram?.element,
      inspection && h("div.explanation", {}, ...inspection.operands.map(drawOperand)),
      !inspection &&
        this.showsBits.checked &&
        h("p.hint", {}, "Put the cursor on an instruction to see its bits."),
    );
  }

  private showRows(view: View, doc: Text): void {
    const { lines, problems } = view;
    this.basis = doc;
    // With no height to a row, the editor makes no room of its own.
    const marks = showLines.of({ lines, metrics: { line: 0, pitch: 0 } });
    this.view.dispatch({ effects: marks }, underline(this.view, problems));
    this.rows.show(view);
    const isCut = lines.length < doc.lines || lines.some(({ rows, rowCount }) => rows.length < rowCount);
    fill(
      this.problems,
      ...problems.map((problem) => describeProblem(this.view, problem, doc)),
      isCut && h("p", {}, `A snippet shows ${MOST_ROWS} rows. The playground shows them all.`),
    );
    const links = referenceLinks(lines, doc);
    fill(this.references, links.length > 0 && "Reference:", ...links);
  }

  private snapshot(): Snapshot {
    const { doc, selection } = this.view.state;
    return {
      text: doc.toString(),
      settings: { ...this.run.settings, view: this.run.isShown ? "run" : undefined },
      line: doc.lineAt(selection.main.head).number,
    };
  }

  private onUpdate({ docChanged, selectionSet, state }: ViewUpdate): void {
    if (docChanged) {
      const text = state.doc.toString();
      this.reset.hidden = text === this.original.text;
      this.bench.edits.set(this.snippet, this.reset.hidden ? undefined : text);
      void this.run.update();
    }
    if (docChanged || selectionSet) this.refresh();
  }

  private restore(): void {
    const { doc } = this.view.state;
    applyEdit(this.view, { from: 0, to: doc.length, insert: this.original.text }, doc);
    this.view.dispatch({ selection: { anchor: this.view.state.doc.line(this.original.line).from } });
    this.view.focus();
  }
}

function drawHeads({ hex, settings }: Snippet, bench: Bench): HTMLElement {
  const { source, columns = [], wave, literal } = settings;
  const facts = [
    hex ? `for ${source}` : `written for ${source}`,
    wave && `wave${wave}`,
    literal && "literal text",
  ];
  const own = [
    h("strong", {}, hex ? "Hex" : "Assembly"),
    " ",
    h("small", {}, facts.filter(Boolean).join(" · ")),
  ];
  const heads = [own, ...columns.map((target) => targetLabel(target, bench))];
  return h("div.targets", {}, ...heads.map((head) => h("p", {}, ...head)));
}

/** One for each mnemonic that some column encodes, so that a typo or a macro gets none. */
function referenceLinks(lines: Line[], doc: Text): HTMLElement[] {
  const encoded = lines.filter(
    ({ rows, below }) => !below && rows[0]?.cells.some(({ digits }) => digits.length > 0),
  );
  const mnemonics = encoded.flatMap(({ tokens }) => tokens).filter(({ kind }) => kind === "mnemonic");
  const names = new Set(mnemonics.map(({ from, to }) => doc.sliceString(from, to)));
  return [...names].map((name) => h("a", { href: pageLink(["reference", name]) }, h("code", {}, name)));
}

function report(error: unknown): void {
  if (!(error instanceof Stopped)) warn(`The snippet could not be assembled: ${messageOf(error)}.`);
}
