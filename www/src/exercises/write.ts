/** The form in which a teacher writes an exercise. Its address never holds the answer. */

import type { Draft } from "../../../web/pkg/emulator";
import type { Processor, Settings } from "../core";
import { frameCode } from "../embed";
import { coalesce } from "../engine/coalesce";
import { Stopped } from "../engine/engine";
import type { Visit } from "../router/page";
import { valuesHelp } from "../run/form";
import { sentence } from "../run/parts";
import { fill, h, prose } from "../ui/dom";
import { messageOf, warn } from "../ui/notices";
import { option, processorOptions } from "../ui/picker";
import { CodeBox } from "./code-box";
import { copyButton, examiner, linkTo } from "./examiner";
import { keepDraft } from "./stored";

const CODE = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", class: "typed" };
const KINDS = [
  ["run", "Write a program that gives the right results"],
  ["encode", "Encode instructions by hand"],
  ["decode", "Decode hex by hand"],
] as const;

export class Writing {
  readonly elements: HTMLElement[];
  private readonly fields;
  private readonly boxes: Record<"starter" | "model", CodeBox>;
  private readonly form: HTMLElement;
  private readonly status = h("p.outcome", { role: "status" });
  private readonly link = h("input", { readonly: true, "aria-label": "Link of the exercise" });
  private readonly trial = h("a", { target: "_blank" }, "Try it as a student");
  private readonly sharing = h(
    "div.sharing",
    { hidden: true },
    this.link,
    copyButton("Copy link", () => this.link.value),
    copyButton("Copy the code of a frame", () => frameCode(this.link.value, this.fields.title.value)),
    this.trial,
  );
  private readonly make = coalesce(
    () => this.makeLink(),
    (error) => error instanceof Stopped || this.say("wrong", `There is no link yet: ${messageOf(error)}`),
  );

  constructor(
    private readonly id: string,
    draft: Draft,
    processors: Processor[],
    { engine, signal }: Visit,
  ) {
    const fields = {
      title: h("input"),
      task: h("textarea", { rows: 4 }),
      kind: h("select", {}, ...KINDS.map(([kind, label]) => option(kind, label))),
      processor: h("select", {}, ...processorOptions(processors)),
      wave: h("select", {}, option("", "The usual"), option("32", "32 lanes"), option("64", "64 lanes")),
      cases: h("textarea", { ...CODE, rows: 4, wrap: "off", placeholder: "v1=f32:0,1,... s0=f32:2.5" }),
      results: h("input", { ...CODE, placeholder: "v1 s0 buffer:s[0:1]" }),
      mostSize: h("input", { inputmode: "numeric", placeholder: "no limit" }),
    };
    this.fields = fields;
    for (const [key, field] of Object.entries(fields)) field.value = draft[key as keyof Draft] ?? field.value;
    const context = { engine, signal, settings: () => this.settings(), edited: () => this.edited() };
    this.boxes = {
      starter: new CodeBox("Starter code", draft.starter ?? "", context),
      model: new CodeBox("Model answer", draft.model ?? "", context),
    };
    const labelled = (label: string, field: HTMLElement, use = ""): HTMLElement =>
      h("label", { class: use }, h("small", {}, ...prose(label)), field);
    const boxed = (label: string, { view }: CodeBox): HTMLElement =>
      h("div.half", {}, h("small", {}, label), h("div.snippet.bench", {}, view.dom));
    this.form = h(
      "div.writing",
      {},
      labelled("Title", fields.title, "whole"),
      labelled("Task, with code between backticks", fields.task, "whole"),
      labelled("Students are to", fields.kind, "half"),
      labelled("Processor", fields.processor),
      labelled("Wave size", fields.wave),
      boxed("Starter code", this.boxes.starter),
      boxed("Model answer, which stays out of the link", this.boxes.model),
      labelled(
        "Cases, one on each line: registers, and any `group=`, `grid=` and `arg=`",
        fields.cases,
        "whole runs",
      ),
      labelled("Results to check: registers and buffers", fields.results, "half runs"),
      labelled("Most bytes of code", fields.mostSize, "runs"),
      h("div.run.whole.runs", {}, valuesHelp()),
    );
    for (const field of Object.values(fields)) field.addEventListener("input", () => this.edited());
    for (const field of [fields.processor, fields.wave]) {
      field.addEventListener("change", () => {
        for (const box of Object.values(this.boxes)) box.refresh();
      });
    }
    this.link.addEventListener("focus", () => this.link.select());
    this.elements = [this.form, this.status, this.sharing];
    this.form.dataset.kind = fields.kind.value;
    this.make();
  }

  private settings(): Settings {
    const { processor, wave } = this.fields;
    return {
      source: processor.value,
      columns: [processor.value],
      wave: ([32, 64] as const).find((lanes) => `${lanes}` === wave.value),
    };
  }

  private draft(): Draft {
    const typed = Object.entries(this.fields).map(([key, { value }]) => [key, value]);
    return { ...Object.fromEntries(typed), starter: this.boxes.starter.text, model: this.boxes.model.text };
  }

  private edited(): void {
    this.form.dataset.kind = this.fields.kind.value;
    if (!keepDraft(this.id, this.draft()))
      warn("The browser does not keep this exercise. Copy it before you leave.");
    this.make();
  }

  private async makeLink(): Promise<void> {
    const draft = this.draft();
    const data = await examiner.call("make", draft);
    const { passes } = await examiner.call("grade", data, draft.starter ?? "");
    this.link.value = this.trial.href = linkTo(data);
    if (passes) this.say("dated", "the model answer passes, but so does the starter code");
    else this.say("right", "the model answer passes, and the link is ready");
  }

  private say(state: "right" | "dated" | "wrong", message: string): void {
    fill(this.status, ...prose(sentence(message)));
    this.status.className = `outcome ${state}`;
    this.sharing.hidden = state === "wrong";
  }
}
