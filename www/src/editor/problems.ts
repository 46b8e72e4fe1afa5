/** Errors and warnings: underlines, their messages, and their fixes. */

import { isolateHistory } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { Text, TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Edit, Problem } from "../core";
import { button, h, prose } from "../ui/dom";

/** Makes an edit as one step of the undo history, unless the text has changed since it was worked out. */
export function applyEdit(view: EditorView, edit: Edit, basis: Text): void {
  if (view.state.doc !== basis) return;
  view.dispatch({ changes: edit, annotations: isolateHistory.of("full") });
}

export function underline(view: EditorView, problems: Problem[]): TransactionSpec {
  const basis = view.state.doc;
  const diagnostics = problems.map((problem): Diagnostic => {
    const { from, to, severity, message } = problem;
    return { from, to, severity, message, renderMessage: () => describeProblem(view, problem, basis) };
  });
  return setDiagnostics(view.state, diagnostics);
}

export function describeProblem(
  view: EditorView,
  problem: Problem & { reference?: string },
  basis: Text,
): HTMLElement {
  const { severity, message, help, fix, reference } = problem;
  const mend = (edit: Edit): void => {
    applyEdit(view, edit, basis);
    view.focus();
  };
  return h(
    `div.problem.${severity}`,
    {},
    h("strong", {}, severity === "info" ? "note" : severity),
    h("span.message", {}, ...prose(message), help && h("span.help", {}, ...prose(help))),
    fix && button(fix.label, () => mend(fix.edit), { class: "fix" }),
    reference && h("a", { href: `#/reference/${reference}` }, "The rule →"),
  );
}
