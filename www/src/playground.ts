import type { Extension } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { Grid } from "./columns/grid";
import { Heads } from "./columns/heads";
import { drawStatus } from "./columns/status";
import type { Edit, Processor, Settings, Snapshot, Summary } from "./core";
import { assistance, goToNextProblem } from "./editor/assist";
import { editorState } from "./editor/editor";
import { showLines } from "./editor/marks";
import { underline } from "./editor/problems";
import { coalesce } from "./engine/coalesce";
import { Engine, Stopped } from "./engine/engine";
import { Inspector } from "./inspector/inspector";
import { byId } from "./ui/dom";
import { confirm, messageOf, warn } from "./ui/notices";

/** What came with one text does not apply to another that replaces it. */
const DETECT_ALL: Settings = { kind: undefined, source: undefined, wave: undefined, byteOrder: undefined };

export interface PlaygroundListener {
  /** The user changed the text or a setting. */
  edited(): void;
  editAsAssembly(column: number): void;
  unavailable(reason: string): void;
}

/** The editor, the columns and the inspector, kept in step with the core in the worker. */
export class Playground {
  readonly engine = new Engine({
    restarted: () => this.recover(),
    unavailable: (reason) => this.listener.unavailable(reason),
  });
  summary: Summary | undefined;

  private readonly view = new EditorView({ parent: byId("editor") });
  private readonly grid = new Grid(this.view, (position, row) => this.choose(position, row));
  private readonly inspector = new Inspector(byId("inspector"), this.view, this.engine, (row) =>
    this.selectRow(row),
  );
  private readonly actions = {
    configure: (change: Settings) => this.configure(change),
    editAsAssembly: (column: number) => this.listener.editAsAssembly(column),
    nextProblem: () => void goToNextProblem(this.view, this.engine),
  };
  private readonly heads = new Heads(byId("heads"), this.actions);
  private readonly extensions: Extension = [
    this.grid.extension,
    assistance(this.engine),
    EditorView.updateListener.of((update) => this.onUpdate(update)),
  ];
  private processors: Processor[] | undefined;
  private settings: Settings = {};
  /** The settings that the user made since the text was opened, as against those that came with it. */
  private chosen: Settings = {};
  private row = 0;
  /** Whether the text has been opened and its rows are still to come. */
  private isFresh = false;
  /** Counts changes to the text and the settings. An answer about an earlier revision is dropped. */
  private revision = 0;
  private crashedAt = -1;
  private shownRows = "";
  private shownStatus = "";
  /** The revision whose rows have been painted. The inspector is slow to draw, so it waits for them. */
  private painted = -1;

  private readonly refreshRows = coalesce(() => this.fetchRows(), report);
  private readonly refreshInspector = coalesce(() => this.fetchInspection(), report);

  constructor(private readonly listener: PlaygroundListener) {
    this.view.scrollDOM.addEventListener("scroll", this.refreshRows, { passive: true });
    new ResizeObserver(() => {
      const { offsetWidth, clientWidth } = this.view.scrollDOM;
      byId("heads").style.setProperty("--scrollbar", `${offsetWidth - clientWidth}px`);
      this.refreshRows();
    }).observe(this.view.scrollDOM);
  }

  open({ text, settings, line }: Snapshot): void {
    this.settings = settings;
    this.chosen = {};
    this.row = 0;
    this.grid.show([], []);
    this.view.setState(editorState(text, line, this.extensions));
    this.revealCursor();
    this.isFresh = true;
    this.grid.select(0);
    this.sendAll();
    this.changed();
  }

  snapshot(): Snapshot {
    return { text: this.view.state.doc.toString(), settings: this.settings, line: this.line() + 1 };
  }

  /** Reads the state out of a link. The page counts as busy until that is opened or has failed. */
  async readLink(url: string): Promise<Snapshot> {
    byId("playground").ariaBusy = "true";
    try {
      return await this.engine.call("openLink", url);
    } finally {
      this.changed();
    }
  }

  focus(): void {
    this.view.focus();
  }

  private configure(change: Settings): void {
    Object.assign(this.chosen, change);
    this.apply({ ...this.settings, ...change });
  }

  private apply(settings: Settings): void {
    this.settings = settings;
    this.engine.call("configure", this.settings).catch(report);
    this.changed();
    this.listener.edited();
  }

  private sendAll(): void {
    this.engine.call("setText", this.view.state.doc.toString()).catch(report);
    this.engine.call("configure", this.settings).catch(report);
  }

  private recover(): void {
    this.sendAll();
    if (this.crashedAt === this.revision) {
      warn("The assembler fails on this text, which is a fault of ours. It will try again after an edit.");
      return;
    }
    confirm("The assembler stopped and was restarted. Your text is intact.");
    this.changed();
    this.crashedAt = this.revision;
  }

  private onUpdate(update: ViewUpdate): void {
    const { startState, state } = update;
    const lineBefore = startState.doc.lineAt(startState.selection.main.head).number - 1;
    if (lineBefore !== this.line()) this.selectRow(0);
    if (update.geometryChanged) this.refreshRows();
    if (!update.docChanged) return;

    const edits: Edit[] = [];
    update.changes.iterChanges((from, to, _from, _to, text) =>
      edits.push({ from, to, insert: text.toString() }),
    );
    this.engine.call("edit", edits).catch(report);

    const isAllNew = edits[0]?.from === 0 && edits[0].to === startState.doc.length;
    const isReplacement = isAllNew && startState.doc.length > 0;
    const isBy = (event: string): boolean => update.transactions.some((made) => made.isUserEvent(event));
    if (isReplacement && (isBy("input") || isBy("delete"))) {
      this.apply({ ...this.settings, ...DETECT_ALL, ...this.chosen });
    } else {
      this.changed();
      this.listener.edited();
    }
    if (isAllNew && isBy("input.paste") && state.doc.lines > 1) {
      // The paste ends at its last line, but it is read from its first.
      queueMicrotask(() => this.view.dispatch({ selection: { anchor: 0 }, scrollIntoView: true }));
    }
  }

  private revealCursor(): void {
    this.view.dispatch({
      effects: EditorView.scrollIntoView(this.view.state.selection.main, { y: "center" }),
    });
  }

  private changed(): void {
    this.revision++;
    byId("playground").ariaBusy = `${this.engine.available}`;
    this.refreshRows();
  }

  private line(): number {
    const { doc, selection } = this.view.state;
    return doc.lineAt(selection.main.head).number - 1;
  }

  private choose(position: number, row: number): void {
    this.view.dispatch({ selection: { anchor: position } });
    this.selectRow(row);
  }

  private selectRow(row: number): void {
    this.row = row;
    this.grid.select(row);
    this.refreshInspector();
  }

  private async fetchRows(): Promise<void> {
    const { revision } = this;
    const window = this.grid.window();
    const metrics = this.grid.metrics();
    const wanted = JSON.stringify([revision, window, metrics]);
    if (wanted === this.shownRows) return;
    // Marked before it is asked for, so that a request that crashes the worker is not repeated.
    this.shownRows = wanted;

    this.processors ??= await this.engine.call("processors");
    const { summary, lines, problems } = await this.engine.call("view", window);
    if (revision !== this.revision) return;
    this.showSummary(summary, this.processors);
    this.view.dispatch({ effects: showLines.of({ lines, metrics }) }, underline(this.view, problems));
    this.grid.show(lines, summary.columns);
    // The rows may have pushed the line out of sight.
    if (this.isFresh) this.revealCursor();
    this.isFresh = false;
    byId("playground").ariaBusy = "false";
    if (revision === this.painted) return;
    afterPaint(() => {
      this.painted = revision;
      this.refreshInspector();
    });
  }

  private showSummary(summary: Summary, processors: Processor[]): void {
    this.summary = summary;
    byId("listing").style.setProperty("--columns", `${summary.columns.length}`);
    this.heads.show(summary, this.settings, processors);
    const status = JSON.stringify([{ ...summary, columns: [] }, this.settings]);
    if (status !== this.shownStatus) drawStatus(byId("status"), summary, this.settings, this.actions);
    this.shownStatus = status;
  }

  private async fetchInspection(): Promise<void> {
    const { revision, row } = this;
    if (revision !== this.painted) return;
    const line = this.line();
    const [rowCount, inspection, problems] = await Promise.all([
      this.engine.call("rowCount", line),
      this.engine.call("inspect", line, row),
      this.engine.call("problems", line),
    ]);
    if (revision !== this.revision) return;
    if (row > 0 && row >= rowCount) this.selectRow(0);
    else this.inspector.show({ line, row, rowCount, inspection, problems });
  }
}

function afterPaint(action: () => void): void {
  requestAnimationFrame(() => setTimeout(action));
}

function report(error: unknown): void {
  if (!(error instanceof Stopped)) warn(`The text could not be assembled: ${messageOf(error)}.`);
}
