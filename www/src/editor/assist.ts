/** Completion, hover help and jumps, all answered by the core. */

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionSource,
  completionStatus,
  insertCompletionText,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { type Extension, Facet } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import type { Checks } from "../checks/checks";
import type { Edit, Problem, Span } from "../core";
import type { Engine } from "../engine/engine";
import { brief } from "../reference/brief";
import { h, prose } from "../ui/dom";
import { applyEdit } from "./problems";

/** Keeps to help that has a reference entry, so that a register's bit fields do not cover the lines under it. */
export const briefHelp = Facet.define<boolean, boolean>({ combine: (all) => all.includes(true) });

export function assistance(engine: Engine, checks: Checks): Extension {
  return [completion(engine), help(engine), commands(engine, checks)];
}

export function goToNextProblem(view: EditorView, engine: Engine, checks: Checks): Promise<void> {
  const { doc, selection } = view.state;
  const { head } = selection.main;
  const distance = (from: number): number => from + (from > head ? 0 : doc.length + 1);
  const both = Promise.all([engine.call("nextProblem", head), optional(checks.askNow("nextWarning", head))]);
  const nearer = both.then(([own, from]) =>
    from === undefined || (own && distance(own.from) < distance(from)) ? own : { from, to: from },
  );
  return jump(view, nearer);
}

/** Help that does not come is no loss, and the engine reports its own failures. */
function optional<Value>(answer: Promise<Value>): Promise<Value | undefined> {
  return answer.catch(() => undefined);
}

function completion(engine: Engine): Extension {
  const source: CompletionSource = async ({ pos, explicit }) => {
    const found = await optional(engine.call("complete", pos));
    if (!found || !(explicit || found.from < pos)) return null;
    // Options are matched against the word up to the cursor, and replace all of it.
    const tail = found.to - pos;
    const options = found.options.map(
      ({ label, text, detail }): Completion => ({
        label,
        detail,
        apply: (view, _option, from, to) =>
          view.dispatch(insertCompletionText(view.state, text, from, to + tail)),
      }),
    );
    return { from: found.from, options };
  };
  const acceptFirst = (view: EditorView): boolean => {
    if (completionStatus(view.state) !== "active") return false;
    if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
    return acceptCompletion(view);
  };
  return [
    // With nothing selected at first, Enter after `v1` starts a new line and does not make it `v10`.
    autocompletion({ override: [source], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    keymap.of([{ key: "Tab", run: acceptFirst }]),
  ];
}

function help(engine: Engine): Extension {
  return hoverTooltip(
    async (view, position, side) => {
      const found = await optional(engine.call("hover", side < 0 ? Math.max(0, position - 1) : position));
      if (!found || (view.state.facet(briefHelp) && !found.entry)) return null;
      const dom = h(
        "div.hover-help",
        {},
        h("code", {}, found.title),
        found.entry && h("p.summary", {}, ...brief(found.entry)),
        h("p", {}, ...prose(found.text)),
      );
      return { pos: found.from, end: found.to, create: () => ({ dom }) };
    },
    { hideOnChange: true, hoverTime: 500 },
  );
}

function commands(engine: Engine, checks: Checks): Extension {
  const goToLabel = (view: EditorView, position: number): Promise<void> =>
    jump(view, engine.call("definition", position));
  const fix = async (view: EditorView): Promise<void> => {
    const { doc, selection } = view.state;
    const line = doc.lineAt(selection.main.head).number - 1;
    const editOf = (problems: Problem[] = []): Edit | undefined => problems.find(({ fix }) => fix)?.fix?.edit;
    const edit =
      editOf(await optional(engine.call("problems", line))) ??
      editOf((await optional(checks.askNow("findings", line, line + 1, false)))?.problems);
    if (edit) applyEdit(view, edit, doc);
  };
  const bind = (key: string, action: (view: EditorView) => Promise<void>) => ({
    key,
    run: (view: EditorView): boolean => Boolean(action(view)),
  });
  return [
    keymap.of([
      bind("F12", (view) => goToLabel(view, view.state.selection.main.head)),
      bind("F8", (view) => goToNextProblem(view, engine, checks)),
      bind("Mod-.", fix),
    ]),
    EditorView.domEventHandlers({
      click: (event, view) => {
        const position = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
        if (position !== null) void goToLabel(view, position);
      },
    }),
  ];
}

async function jump(view: EditorView, destination: Promise<Span | undefined>): Promise<void> {
  const basis = view.state.doc;
  const span = await optional(destination);
  if (!span || view.state.doc !== basis) return;
  view.dispatch({
    selection: { anchor: span.from },
    effects: EditorView.scrollIntoView(span.from, { y: "nearest", yMargin: 100 }),
  });
  view.focus();
}
