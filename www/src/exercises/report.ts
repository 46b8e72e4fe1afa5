/** Draws what an answer has been told. */

import type { Assignment, Grade, Objection, Verdict } from "../../../web/pkg/emulator";
import { button, count, h, prose } from "../ui/dom";

export interface ReportActions {
  /** Counts from 1. */
  goTo(line: number): void;
  /** Missing where nothing runs. */
  stepThrough: ((index: number) => void) | undefined;
}

export function summaryOf({ passes, size, cases }: Grade, { kind, modelSize }: Assignment): string {
  if (size === undefined) return "Not yet: the answer has errors.";
  const right = cases.filter(({ failure }) => !failure).length;
  const tally = `${right} of ${count(cases.length, kind === "run" ? "case" : "instruction")} right.`;
  const sizes =
    kind === "run" ? ` Your code takes ${count(size, "byte")}, and the model answer ${modelSize}.` : "";
  return `${passes ? "Solved" : "Not yet"}: ${tally}${sizes}`;
}

export function drawReport({ objections, cases }: Grade, actions: ReportActions): HTMLElement[] {
  return [
    ...objections.map((objection) => drawObjection(objection, actions)),
    h("ol.cases", {}, ...cases.map((verdict, index) => drawCase(verdict, index, actions))),
  ];
}

function drawObjection({ line, message }: Objection, { goTo }: ReportActions): HTMLElement {
  const place = line !== undefined && button(`Line ${line}`, () => goTo(line), { class: "line" });
  return h("p.objection", {}, place, place && ": ", ...prose(message));
}

function drawCase({ given, failure, lanes }: Verdict, index: number, actions: ReportActions): HTMLElement {
  const { stepThrough } = actions;
  const strip = lanes.map((isRight, lane) =>
    h("i", { class: !isRight && "wrong", title: `Lane ${lane} is ${isRight ? "right" : "wrong"}` }),
  );
  return h(
    failure ? "li.wrong" : "li.right",
    {},
    h(
      "div.case",
      {},
      h("strong", {}, failure ? "Wrong" : "Right"),
      h("code", {}, given || "no inputs"),
      stepThrough &&
        button("Step through", () => stepThrough(index), { "aria-label": `Step through case ${index + 1}` }),
    ),
    failure && drawObjection(failure, actions),
    strip.length > 0 && h("div.lanes", { "aria-hidden": "true" }, ...strip),
  );
}
