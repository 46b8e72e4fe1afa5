import type { Playground } from "../playground";
import { type Draft, type Drafts, newestFirst } from "../state/drafts";
import type { Entry } from "../state/entry";
import { type Example, examples } from "../state/examples";
import type { Workspace } from "../state/workspace";
import { button, h, refill } from "../ui/dom";
import { menu, menuItem } from "../ui/menu";

const TITLE_LENGTH = 60;

export function examplesMenu(playground: Playground, workspace: Workspace): HTMLElement {
  return menu("Examples", (close) => {
    const opener = (entry: Entry) => (): void => {
      close();
      workspace.visit(entry);
    };
    const item = ({ name, title, settings }: Example): HTMLElement => {
      const toRun: Entry = { example: name, settings: { ...settings, view: "run" } };
      const run = (): void => {
        opener(toRun)();
        void playground.views.start();
      };
      const { view } = playground.settings;
      const staysInView = view === "kernel" || (view === "run" && settings.inputs);
      const toShow: Entry = staysInView
        ? { example: name, settings: { ...settings, view } }
        : { example: name };
      return h(
        "div.example",
        {},
        menuItem(title, settings.source ?? "", opener(toShow)),
        settings.inputs && button("Run", run, { class: "plays", "aria-description": title }),
      );
    };
    workspace.save();
    const { drafts } = workspace;
    const listed = [...drafts.list(), ...drafts.deleted.values()].filter((draft) => titleOf(draft));
    return [
      ...examples.map(item),
      ...(listed.length > 0 ? [h("h2", {}, "Your drafts")] : []),
      ...listed.sort(newestFirst).map((draft) => draftItem(draft, drafts, opener({ draft: draft.id }))),
    ];
  });
}

function titleOf({ text, second }: Draft): string {
  return (/\S.*/.exec(text) ?? /\S.*/.exec(second?.text ?? ""))?.[0].slice(0, TITLE_LENGTH) ?? "";
}

function draftItem(draft: Draft, drafts: Drafts, open: () => void): HTMLElement {
  const item = h("div.draft");
  const title = titleOf(draft);
  const tool = (sign: string, verb: string, action: () => void): HTMLElement => {
    const run = (): void => {
      action();
      draw();
    };
    return button(sign, run, {
      title: verb,
      "aria-label": `${verb} the draft ${title}`,
      "data-focus": "tool",
    });
  };
  const draw = (): void => {
    const deleted = drafts.deleted.get(draft.id);
    if (deleted) {
      refill(
        item,
        h("del", {}, title),
        tool("Undo", "Restore", () => drafts.save(deleted)),
      );
      return;
    }
    const saved = new Date(draft.saved).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    const remove = tool("×", "Delete", () => drafts.remove(draft));
    remove.className = "tool";
    refill(item, menuItem(title, drafts.isUnsaved(draft.id) ? "not saved" : saved, open), remove);
  };
  draw();
  return item;
}
