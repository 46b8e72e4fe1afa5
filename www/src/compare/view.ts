/** The Compare view: the text against a second one, function by function. */

import "../../styles/compare.css";
import { type Compared, type DifferenceRow, refuseIfTooLong, TYPING_MS } from "../checks/checks";
import { goToLine } from "../editor/go-to";
import { coalesce } from "../engine/coalesce";
import { Stopped } from "../engine/engine";
import { button, fill, h, prose, refill } from "../ui/dom";
import { LongList } from "../ui/long-list";
import { messageOf } from "../ui/notices";
import { option, picker } from "../ui/picker";
import type { Host, SideView } from "../views";
import { drawRow } from "./rows";
import { SecondText } from "./second";

const INVITATION =
  "Give a second text to see which instructions and figures differ: another compiler's output, the code for another processor, or a copy to edit. Labels and the numbers of registers make no difference.";

const narrow = matchMedia("(width < 48rem)");

export function create(host: Host): SideView {
  return new CompareView(host);
}

class CompareView implements SideView {
  private readonly second: SecondText;
  private readonly summary = h("p", { role: "status" });
  private readonly showsAll = h("input", { type: "checkbox" });
  private readonly functions = h("span");
  private readonly controls = h(
    "div.controls",
    { hidden: true },
    this.functions,
    h("label", {}, this.showsAll, "Unchanged"),
    button("↑", () => this.step(-1), { "aria-label": "Previous change", title: "Previous change" }),
    button("↓", () => this.step(1), { "aria-label": "Next change", title: "Next change" }),
  );
  private readonly refresh = coalesce(
    () => this.compare(),
    (error) => this.fail(error),
  );
  private readonly refreshRows = coalesce(
    () => this.fetchRows(),
    (error) => this.fail(error),
  );
  private readonly list = new LongList(this.refreshRows);
  readonly element: HTMLElement;

  private isShown = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** The second text as it was when it last changed. */
  private seen: unknown;
  private stops: number[] = [];
  /** The row that was last stepped to or clicked. */
  private current = -1;
  private isCurrentNew = false;

  constructor(private readonly host: Host) {
    this.second = new SecondText(host);
    const bar = h("div.bar", {}, this.summary, this.controls);
    this.element = h("div.compare", {}, this.second.element, h("div.difference", {}, bar, this.list.element));
    Object.assign(this.list.element, { role: "list", ariaLabel: "Differences", hidden: true });
    this.showsAll.addEventListener("change", this.refresh);
    narrow.addEventListener("change", this.refresh);
    host.checks.listeners.add(this.refresh);
  }

  update(isShown: boolean): void {
    const [wasShown, { second }] = [this.isShown, this.host];
    this.isShown = isShown;
    if (!isShown || (wasShown && second === this.seen)) return;
    this.seen = second;
    this.second.update();
    clearTimeout(this.timer);
    if (wasShown) this.timer = setTimeout(this.refresh, TYPING_MS);
    else this.refresh();
  }

  private async compare(): Promise<void> {
    const { checks, second } = this.host;
    if (!this.isShown) return;
    if (checks.failure || !second?.text.trim()) {
      this.second.showOutcome(undefined);
      return this.say(checks.failure ?? INVITATION, false);
    }
    refuseIfTooLong(second.text);
    if (this.list.element.hidden) this.say("Comparing…", false);
    // The editor's own text, whose line ends may differ from a link's.
    const [text, { source, wave }] = [this.second.editor.state.doc.toString(), second];
    const layout = { showsAll: this.showsAll.checked, isNarrow: narrow.matches };
    const compared = await checks.ask("compare", text, { source, wave }, layout);
    if (!compared || second !== this.host.second) return;
    const hasErrors = compared.errors > 0 || this.host.summary?.errors;
    this.say(`${compared.summary}.${hasErrors ? " Lines with errors are left out." : ""}`, true);
    this.second.showOutcome(compared);
    this.offerFunctions(compared.functions);
    this.stops = compared.stops;
    this.current = -1;
    this.list.length = compared.rows;
    this.refreshRows();
  }

  private async fetchRows(): Promise<void> {
    if (!this.isShown || this.list.element.hidden) return;
    const [first, count] = this.list.window();
    const rows = await this.host.checks.ask("differenceRows", first, count);
    if (!rows) return;
    const elements = rows.map((row, at) => {
      const element = drawRow(row);
      if (first + at === this.current) element.ariaCurrent = "true";
      if (row.kind === "instruction") element.addEventListener("click", () => this.select(first + at));
      return element;
    });
    this.list.show(first, elements);
    const current = rows[this.current - first];
    if (current && this.isCurrentNew) this.showInEditors(current);
  }

  private offerFunctions(functions: Compared["functions"]): void {
    const options = functions.map(([row, name]) => option(`${row}`, name || "(no name)"));
    const goTo = (row: string | undefined): void => {
      this.list.scrollTo(Number(row));
      this.select(Number(row));
    };
    refill(
      this.functions,
      options.length > 1 && picker("Go to a function", "Function", options, undefined, goTo),
    );
  }

  private step(by: 1 | -1): void {
    const { stops, current } = this;
    const next = by > 0 ? stops.find((row) => row > current) : stops.findLast((row) => row < current);
    const row = next ?? stops.at(by > 0 ? 0 : -1);
    if (row !== undefined) this.select(row);
  }

  private select(row: number): void {
    // A drag is someone selecting text to copy it.
    const selection = getSelection();
    if (!selection?.isCollapsed && this.list.element.contains(selection?.anchorNode ?? null)) return;
    this.current = row;
    this.isCurrentNew = true;
    this.list.reveal(row);
    this.refreshRows();
  }

  private showInEditors(row: DifferenceRow): void {
    this.isCurrentNew = false;
    if (row.kind !== "instruction") return;
    if (row.before) goToLine(this.host.editor, row.before[0]);
    if (row.after) goToLine(this.second.editor, row.after[0]);
  }

  private say(message: string, hasRows: boolean): void {
    fill(this.summary, ...prose(message));
    this.list.element.hidden = this.controls.hidden = !hasRows;
  }

  /** A worker that has ended tells why by itself. */
  private fail(error: unknown): void {
    if (!(error instanceof Stopped)) this.say(`Not compared: ${messageOf(error)}.`, false);
  }
}
