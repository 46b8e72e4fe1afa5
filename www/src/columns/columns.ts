import { withFindings } from "../checks/findings";
import type { Line, Processor, Settings, Summary, View } from "../core";
import { roomUnder, showLines } from "../editor/marks";
import type { PatientView } from "../editor/patient";
import { underline } from "../editor/problems";
import { coalesce } from "../engine/coalesce";
import type { Engine } from "../engine/engine";
import { byId } from "../ui/dom";
import type { Grid, Sight } from "./grid";
import { type HeadActions, Heads } from "./heads";
import { Status, type StatusActions } from "./status";

/** In a text of more lines, a key's own rows are drawn before all of it is read again. */
const SHORT_TEXT = 1000;
/** One of more lines is read only once the keys have rested so long, since the next key would have to wait. */
const LONG_TEXT = 10_000;
const RESTING_MS = 300;

/** Whatever has changed the text or the settings. Only a small change leaves most marks in the editor right. */
export type Change = "key" | "small" | "large";

export interface ColumnsListener extends HeadActions, StatusActions {
  /** The rows of a new revision are in the page. */
  drawn(): void;
  /** They have been painted, too. */
  painted(): void;
  failed(error: unknown): void;
}

/** Asks the worker for the lines on the screen, and draws the answer: rows, heads, marks and status. */
export class Columns {
  summary: Summary | undefined;
  /** The source's processor, while it is kept through edits that point to another. */
  kept: string | undefined;
  /** Counts changes to the text and the settings. An answer about an earlier revision is dropped. */
  revision = 0;
  /** The revision whose rows have been painted. */
  painted = -1;

  private readonly heads: Heads;
  private readonly status: Status;
  private readonly refresh = coalesce(
    () => this.fetch(),
    (error) => this.listener.failed(error),
  );
  private processors: Processor[] | undefined;
  private settings: Settings = {};
  private isSmallChange = false;
  /** The whole text is not to be read yet. */
  private isGlancing = false;
  private rest: ReturnType<typeof setTimeout> | undefined;
  /** What was on the screen when that was last measured. */
  private sight: Sight | undefined;
  private asked = "";
  /** The room under each line, as the editor has it. */
  private room = "";
  /** Draws the last answer again, if it is for this revision. */
  private again: (() => void) | undefined;

  constructor(
    private readonly view: PatientView,
    private readonly grid: Grid,
    private readonly engine: Engine,
    private readonly listener: ColumnsListener,
  ) {
    this.heads = new Heads(byId("heads"), listener);
    this.status = new Status(byId("status"), listener);
    view.scrollDOM.addEventListener("scroll", () => this.look(), { passive: true });
    new ResizeObserver(() => {
      const { offsetWidth, clientWidth } = view.scrollDOM;
      byId("heads").style.setProperty("--scrollbar", `${offsetWidth - clientWidth}px`);
      this.look();
    }).observe(view.scrollDOM);
  }

  /** The worker has been told of a change. */
  changed(settings: Settings, change: Change = "large"): void {
    this.revision++;
    this.again = undefined;
    this.settings = settings;
    this.isSmallChange = change !== "large";
    this.isGlancing = change === "key" && this.view.state.doc.lines > SHORT_TEXT;
    clearTimeout(this.rest);
    byId("playground").ariaBusy = byId("playground").dataset.awaitsRows = `${this.engine.available}`;
    this.refresh();
  }

  /** Measures what is on the screen, and fetches its rows if that has changed. Returns whether it has. */
  look(): boolean {
    const [before, sight] = [this.sight, this.grid.sight()];
    this.sight = sight;
    const hasChanged = JSON.stringify(sight) !== JSON.stringify(before);
    if (hasChanged) this.refresh();
    return hasChanged;
  }

  /** The checks have found something else. */
  redraw(): void {
    this.again?.();
  }

  private async fetch(): Promise<void> {
    const { revision, sight } = this;
    const wanted = JSON.stringify([revision, sight, this.isGlancing]);
    if (!sight || wanted === this.asked) return;
    // Marked before it is asked for, so that a request that crashes the worker is not repeated.
    this.asked = wanted;

    this.processors ??= await this.engine.call("processors");
    if (this.isGlancing && (await this.glance(sight))) return;
    const rows = await this.engine.call("view", sight.window);
    if (revision !== this.revision) return;
    this.view.showKey();
    // Reading comes before the rows are written, so that they are laid out only once.
    const isOutOfSight = this.look();
    const { processors } = this;
    this.again = () => this.draw(withFindings(this.view.state, rows), sight, processors);
    this.again();
    if (isOutOfSight || revision === this.painted) return;
    this.listener.drawn();
    byId("playground").ariaBusy = byId("playground").dataset.awaitsRows = "false";
    this.afterPaint(() => {
      this.painted = revision;
      this.listener.painted();
    });
  }

  /** Returns whether that will do for now. The heads, the status and the underlines stay as they are. */
  private async glance(sight: Sight): Promise<boolean> {
    const { revision, summary } = this;
    const lines = await this.engine.call("glance", sight.window);
    if (revision !== this.revision) return true;
    if (!lines || !summary) return false;
    this.view.showKey();
    const isOutOfSight = this.look();
    this.drawLines(
      withFindings(this.view.state, { summary, lines, problems: [] }).lines,
      summary,
      sight,
      () => this.view.dispatch({ effects: showLines.of({ lines, metrics: sight.metrics }) }),
    );
    if (isOutOfSight) return true;
    byId("playground").dataset.awaitsRows = "false";
    this.afterPaint(() => {
      clearTimeout(this.rest);
      this.rest = setTimeout(() => this.settle(), this.view.state.doc.lines > LONG_TEXT ? RESTING_MS : 0);
    });
    return true;
  }

  private settle(): void {
    this.isGlancing = false;
    this.refresh();
  }

  private draw({ summary, lines, problems }: View, sight: Sight, processors: Processor[]): void {
    this.summary = summary;
    this.kept = summary.isKept ? summary.source : undefined;
    byId("sheet").style.setProperty("--columns", `${summary.columns.length}`);
    this.heads.show(summary, this.settings, processors);
    this.drawLines(lines, summary, sight, () => {
      this.status.show(summary, this.settings);
      this.view.dispatch(
        { effects: showLines.of({ lines, metrics: sight.metrics }) },
        underline(this.view, problems),
      );
    });
  }

  /** `mark` draws in the editor. */
  private drawLines(lines: Line[], { columns }: Summary, { metrics }: Sight, mark: () => void): void {
    this.grid.show(lines, columns);
    const room = lines
      .flatMap((line, at) => (roomUnder(line, metrics) > 0 ? [at, line.rowCount] : []))
      .join();
    // While someone types, the rows do not wait for the editor to be laid out once more.
    const { asked } = this;
    if (this.isSmallChange && room === this.room) this.afterPaint(() => asked === this.asked && mark());
    else mark();
    this.isSmallChange = false;
    this.room = room;
  }

  /** Does nothing if the text or the settings have changed by then. */
  private afterPaint(action: () => void): void {
    const { revision } = this;
    requestAnimationFrame(() => setTimeout(() => revision === this.revision && action()));
  }
}
