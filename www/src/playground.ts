import type { EditorState, Extension, Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { Checks } from "./checks/checks";
import { findings, shortfallsIn, warningsIn } from "./checks/findings";
import { Columns } from "./columns/columns";
import { Grid } from "./columns/grid";
import type { Edit, NamedFile, Second, Settings, Snapshot, Summary } from "./core";
import { assistance, goToNextProblem } from "./editor/assist";
import { editorState, removesMost } from "./editor/editor";
import { PatientView } from "./editor/patient";
import { coalesce } from "./engine/coalesce";
import { Engine, Stopped } from "./engine/engine";
import { Inspector } from "./inspector/inspector";
import { byId } from "./ui/dom";
import { confirm, messageOf, warn } from "./ui/notices";
import { type Host, Views } from "./views";

/** What came with one text does not apply to another that replaces it. */
const DETECT_ALL: Settings = {
  kind: undefined,
  input: undefined,
  source: undefined,
  wave: undefined,
  byteOrder: undefined,
  inputs: undefined,
};

export interface PlaygroundListener {
  /** The user changed the text. */
  edited(): void;
  /** The user changed a setting. */
  configured(): void;
  /** An edit is about to remove most of the text, which a snapshot still has. */
  replacing(): void;
  editAsAssembly(column: number): void;
  unavailable(reason: string): void;
}

/** The editor, the columns and the inspector, kept in step with the core in the worker. */
export class Playground implements Host {
  readonly engine = new Engine({
    restarted: () => this.recover(),
    unavailable: (reason) => this.listener.unavailable(reason),
  });

  readonly editor = new PatientView(byId("editor"), (edit) => this.send(edit));
  private readonly grid = new Grid(this.editor, (position, row) => this.choose(position, row));
  private readonly inspector = new Inspector(byId("inspector"), this.editor, this.engine, (row) =>
    this.selectRow(row),
  );
  private readonly columns = new Columns(this.editor, this.grid, this.engine, {
    configure: (change) => this.configure(change),
    editAsAssembly: (column) => this.listener.editAsAssembly(column),
    nextProblem: () => void goToNextProblem(this.editor, this.engine, this.checks),
    drawn: () => {
      // The rows may have pushed the line out of sight.
      if (this.isFresh) this.revealCursor();
      this.isFresh = false;
    },
    // The inspector is slow to draw, so it waits for the rows.
    painted: () => {
      this.refreshInspector();
      this.checks.painted();
    },
    failed: report,
  });
  readonly checks: Checks = new Checks(this, () => {
    this.columns.redraw();
    this.refreshInspector();
  });
  private readonly extensions: Extension = [
    findings,
    this.grid.extension,
    assistance(this.engine, this.checks),
    EditorView.updateListener.of((update) => this.onUpdate(update)),
  ];
  /** For `.include` and `.incbin`. */
  files: NamedFile[] = [];
  settings: Settings = {};
  /** What the Compare view sets against the text. */
  second: Second | undefined;
  readonly views: Views = new Views(this);
  /** The settings that the user made since the text was opened, as against those that came with it. */
  private chosen: Settings = {};
  private row = 0;
  /** Whether the text has been opened and its rows are still to come. */
  private isFresh = false;
  private crashedAt = -1;

  private readonly refreshInspector = coalesce(() => this.fetchInspection(), report);

  constructor(private readonly listener: PlaygroundListener) {}

  get summary(): Summary | undefined {
    return this.columns.summary;
  }

  /** Anywhere else, a processor that was kept would not be detected. */
  get steadySettings(): Settings {
    return { ...this.settings, source: this.settings.source ?? this.columns.kept };
  }

  open({ text, settings, line, second }: Snapshot): void {
    this.settings = settings;
    this.second = second;
    this.chosen = {};
    this.columns.kept = undefined;
    this.row = 0;
    this.grid.show([], []);
    this.editor.setState(editorState(text, line, this.extensions));
    this.revealCursor();
    this.isFresh = true;
    this.grid.select(0);
    this.sendAll();
    this.changed();
    this.columns.look();
  }

  setFiles(files: NamedFile[]): void {
    this.files = files;
    this.engine.call("setFiles", files).catch(report);
    this.changed();
  }

  setSecond(second: Second, isReplacement: boolean): void {
    if (isReplacement) this.listener.replacing();
    this.second = second;
    this.listener.edited();
    // Not at once: its editor is in the middle of the edit.
    queueMicrotask(() => this.views.update());
  }

  snapshot(): Snapshot {
    const [{ latest }, { steadySettings: settings, second }] = [this.editor, this];
    return { text: latest.doc.toString(), settings, line: cursorLine(latest) + 1, second };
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

  /** Makes the editor's keys work. On a touch screen the focus would bring up the keyboard. */
  offerKeys(): void {
    if (matchMedia("(hover)").matches) this.editor.focus();
  }

  configure(change: Settings): void {
    Object.assign(this.chosen, change);
    if ("source" in change) this.columns.kept = undefined;
    this.apply({ ...this.settings, ...change });
    // Inputs are typed, so they deserve a draft as the text does.
    if ("inputs" in change) this.listener.edited();
    else this.listener.configured();
  }

  private apply(settings: Settings): void {
    this.settings = settings;
    this.engine.call("configure", this.settings).catch(report);
    this.changed();
  }

  private sendAll(): void {
    this.engine.call("setText", this.editor.state.doc.toString()).catch(report);
    this.engine.call("configure", this.settings).catch(report);
  }

  private recover(): void {
    this.sendAll();
    this.engine.call("setFiles", this.files).catch(report);
    if (this.crashedAt === this.columns.revision) {
      warn("The assembler fails on this text, which is a fault of ours. It will try again after an edit.");
      return;
    }
    confirm("The assembler stopped and was restarted. Your text is intact.");
    this.changed();
    this.crashedAt = this.columns.revision;
  }

  private onUpdate(update: ViewUpdate): void {
    const { startState, state } = update;
    if (cursorLine(startState) !== cursorLine(state)) this.selectRow(0);
    // After an edit, that would lay out the page ahead of its frame. The rows' arrival sees to it.
    if (update.geometryChanged && !update.docChanged) this.columns.look();
    if (update.viewportChanged && !update.docChanged) this.checks.scrolled();
    const isPaste = update.transactions.some((made) => made.isUserEvent("input.paste") && isAllNew(made));
    if (isPaste && state.doc.lines > 1) {
      // The paste ends at its last line, but it is read from its first.
      queueMicrotask(() => this.editor.dispatch({ selection: { anchor: 0 }, scrollIntoView: true }));
    }
  }

  private send(transaction: Transaction): void {
    if (removesMost(transaction)) this.listener.replacing();
    const edits: Edit[] = [];
    transaction.changes.iterChanges((from, to, _from, _to, text) =>
      edits.push({ from, to, insert: text.toString() }),
    );
    this.engine.call("edit", edits).catch(report);
    this.checks.changed();

    if (isAllNew(transaction)) this.columns.kept = undefined;
    const isReplacement = isAllNew(transaction) && transaction.startState.doc.length > 0;
    const isKey = transaction.isUserEvent("input") || transaction.isUserEvent("delete");
    if (isReplacement && isKey) {
      this.apply({ ...this.settings, ...DETECT_ALL, ...this.chosen });
    } else {
      this.columns.changed(this.settings, isAllNew(transaction) ? "large" : isKey ? "key" : "small");
    }
    // By then a snapshot has the edit.
    queueMicrotask(() => {
      this.listener.edited();
      this.views.update();
    });
  }

  private revealCursor(): void {
    this.editor.dispatch({
      effects: EditorView.scrollIntoView(this.editor.state.selection.main, { y: "center" }),
    });
  }

  private changed(): void {
    this.columns.changed(this.settings);
    this.checks.changed();
    // Not at once: the editor may be in the middle of an edit.
    queueMicrotask(() => this.views.update());
  }

  private choose(position: number, row: number): void {
    this.editor.dispatch({ selection: { anchor: position } });
    this.selectRow(row);
    this.offerKeys();
  }

  private selectRow(row: number): void {
    this.row = row;
    this.grid.select(row);
    this.refreshInspector();
  }

  private async fetchInspection(): Promise<void> {
    const { revision, painted } = this.columns;
    if (revision !== painted) return;
    const [line, row] = [cursorLine(this.editor.state), this.row];
    const [rowCount, inspection, problems] = await Promise.all([
      this.engine.call("rowCount", line),
      this.engine.call("inspect", line, row),
      this.engine.call("problems", line),
    ]);
    if (revision !== this.columns.revision) return;
    if (row > 0 && row >= rowCount) return this.selectRow(0);
    const { state } = this.editor;
    const span = state.doc.line(line + 1);
    problems.push(...warningsIn(state, span));
    const shortfalls = shortfallsIn(state, span).filter((shortfall) => shortfall.row === row);
    inspection?.sentences.unshift(...shortfalls.map(({ detail }) => detail));
    this.inspector.show({ line, row, rowCount, inspection, problems });
  }
}

/** Counted from 0. */
function cursorLine({ doc, selection }: EditorState): number {
  return doc.lineAt(selection.main.head).number - 1;
}

function isAllNew({ changes }: Transaction): boolean {
  let isAll = false;
  changes.iterChangedRanges((from, to) => {
    isAll = from === 0 && to === changes.length;
  });
  return isAll;
}

function report(error: unknown): void {
  if (!(error instanceof Stopped)) warn(`The text could not be assembled: ${messageOf(error)}.`);
}
