/** An exercise as a student has it: the task, an editor, and the verdict. */

import type { Assignment } from "../../../web/pkg/emulator";
import type { Settings } from "../core";
import { goToLine } from "../editor/go-to";
import { isEmbedded } from "../embed";
import { replaceQuery, type Visit } from "../router/page";
import { InlineRun } from "../run/inline";
import { button, fill, h, prose } from "../ui/dom";
import { attempt, warn } from "../ui/notices";
import { save } from "../ui/save";
import { CodeBox } from "./code-box";
import { copyButton, examiner, linkTo } from "./examiner";
import { drawReport, summaryOf } from "./report";
import { keepProgress, progressOf } from "./stored";

/** A frame may have no storage, and its way out takes the answer along. */
const ANSWER = "answer";

export interface Subject {
  data: string;
  assignment: Assignment;
  /** What its progress is stored under. */
  key: string;
  /** Only those of the course have it. */
  model?: string;
}

export class Solving {
  readonly elements: (HTMLElement | false)[];
  private readonly box: CodeBox;
  private readonly run: InlineRun;
  private readonly status = h("p.outcome", { role: "status" });
  private readonly report = h("div.report");
  private readonly closeRun = button("Close the run", () => void this.showRun(undefined), { hidden: true });
  private readonly model: HTMLElement;
  private isSolved: boolean;

  constructor(
    private readonly subject: Subject,
    { engine, signal, query }: Visit,
  ) {
    const { title, task, kind, processor, wave, starter, given } = subject.assignment;
    const settings: Settings = {
      source: processor,
      wave,
      columns: [processor],
      ...(kind === "encode" ? { kind: "hex" } : { kind: "assembly", input: "asm" }),
    };
    const progress = progressOf(subject.key);
    this.isSolved = Boolean(progress?.isSolved);
    const text = query.get(ANSWER) ?? progress?.text ?? starter;
    this.box = new CodeBox("Answer", text, {
      engine,
      signal,
      settings: () => settings,
      edited: () => this.edited(),
    });
    this.run = new InlineRun(this.box.view, engine, settings, signal);
    this.model = h(
      "details.model",
      { hidden: true },
      h("summary", {}, "A model answer"),
      h("pre", {}, subject.model),
    );

    const check = button("Check", () => void this.check(), { class: "primary", title: "Check (Ctrl Enter)" });
    const fileName = `${title.replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase()}.${kind === "encode" ? "txt" : "s"}`;
    const bench = h(
      "div.snippet.bench",
      {},
      h("div.code", {}, this.box.view.dom, this.run.element),
      h(
        "div.foot",
        {},
        check,
        h("span.references", {}, ...prose(facts(subject.assignment))),
        this.closeRun,
        button("Reset", () => this.box.replace(starter)),
        button("Save the answer", () => save(this.box.text, fileName)),
        !isEmbedded && copyButton("Copy link", () => linkTo(subject.data)),
      ),
    );
    // Captured, because the editor has another use for the key. An open run takes it first.
    bench.addEventListener("keydown", (event) => this.onKey(event), { capture: true });
    this.elements = [
      h("h1", {}, title),
      ...task.split(/\n\s*\n/).map((paragraph) => h("p", {}, ...prose(paragraph))),
      given !== "" && h("pre.given", { tabindex: 0 }, given),
      bench,
      this.status,
      this.report,
      this.model,
    ];
    if (text !== starter) void this.check();
  }

  private onKey(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    void this.check();
  }

  private edited(): void {
    if (this.status.textContent) this.status.className = "outcome dated";
    if (isEmbedded) replaceQuery({ [ANSWER]: this.box.text });
    this.keep();
    void this.run.update();
  }

  private keep(): void {
    const isKept = keepProgress(this.subject.key, { text: this.box.text, isSolved: this.isSolved });
    if (!isKept && !isEmbedded) warn("The browser does not keep this answer. Save it before you leave.");
  }

  private check(): Promise<void> {
    const [{ data, assignment, model }, { text }] = [this.subject, this.box];
    return attempt("The answer could not be checked", async () => {
      const grade = await examiner.call("grade", data, text);
      const actions = {
        goTo: (line: number) => this.goTo(line),
        stepThrough: assignment.kind === "run" ? (index: number) => void this.showRun(index) : undefined,
      };
      fill(this.status, summaryOf(grade, assignment));
      this.status.className = `outcome ${text !== this.box.text ? "dated" : grade.passes ? "right" : "wrong"}`;
      fill(this.report, ...drawReport(grade, actions));
      if (grade.passes && !this.isSolved) {
        this.isSolved = true;
        this.keep();
      }
      this.model.hidden = !(model && this.isSolved && assignment.kind === "run");
    });
  }

  private goTo(line: number): void {
    goToLine(this.box.view, line - 1);
    this.box.view.focus();
  }

  private async showRun(index: number | undefined): Promise<void> {
    this.closeRun.hidden = index === undefined;
    await this.run.show(index !== undefined, this.subject.assignment.inputs[index ?? 0]);
    this.run.element.scrollIntoView({ block: "nearest" });
    this.box.view.focus();
  }
}

function facts({ processor, wave, results, mostSize }: Assignment): string {
  const checked = results.map((name) => `\`${name}\``).join(", ");
  const limit = mostSize !== undefined && `at most ${mostSize} bytes`;
  return [processor, `wave${wave}`, checked && `checks ${checked}`, limit].filter(Boolean).join(" · ");
}
