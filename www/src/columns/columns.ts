import { withFindings } from "../checks/findings";
import type { Processor, Settings, Summary, View } from "../core";
import { roomUnder, showLines } from "../editor/marks";
import type { PatientView } from "../editor/patient";
import { underline } from "../editor/problems";
import { coalesce } from "../engine/coalesce";
import type { Engine } from "../engine/engine";
import { byId } from "../ui/dom";
import type { Grid, Sight } from "./grid";
import { type HeadActions, Heads } from "./heads";
import { Status, type StatusActions } from "./status";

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

  /** The worker has been told of a change. A small one leaves most marks in the editor right. */
  changed(settings: Settings, isSmall = false): void {
    this.revision++;
    this.again = undefined;
    this.settings = settings;
    this.isSmallChange = isSmall;
    byId("playground").ariaBusy = `${this.engine.available}`;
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
    const wanted = JSON.stringify([revision, sight]);
    if (!sight || wanted === this.asked) return;
    // Marked before it is asked for, so that a request that crashes the worker is not repeated.
    this.asked = wanted;

    this.processors ??= await this.engine.call("processors");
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
    byId("playground").ariaBusy = "false";
    this.afterPaint(() => {
      this.painted = revision;
      this.listener.painted();
    });
  }

  private draw({ summary, lines, problems }: View, { metrics }: Sight, processors: Processor[]): void {
    this.summary = summary;
    this.kept = summary.isKept ? summary.source : undefined;
    byId("sheet").style.setProperty("--columns", `${summary.columns.length}`);
    this.heads.show(summary, this.settings, processors);
    this.grid.show(lines, summary.columns);

    const mark = (): void => {
      this.status.show(summary, this.settings);
      this.view.dispatch({ effects: showLines.of({ lines, metrics }) }, underline(this.view, problems));
    };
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
