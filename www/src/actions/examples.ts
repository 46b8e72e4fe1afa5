import type { Draft } from "../state/drafts";
import { examples } from "../state/examples";
import type { Entry, Workspace } from "../state/workspace";
import { button, h } from "../ui/dom";
import { menu, menuItem } from "../ui/menu";

const TITLE_LENGTH = 60;

export function examplesMenu(workspace: Workspace): HTMLElement {
  return menu("Examples", (close) => {
    const opener = (entry: Entry) => (): void => {
      close();
      workspace.visit(entry);
    };
    const draftItem = (draft: Draft): HTMLElement => {
      const title = /\S.*/.exec(draft.text)?.[0].slice(0, TITLE_LENGTH) ?? "(empty)";
      const saved = new Date(draft.saved).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
      const remove = (): void => {
        workspace.drafts.remove(draft.id);
        item.remove();
      };
      const item = h(
        "div.draft",
        {},
        menuItem(title, saved, opener({ draft: draft.id })),
        button("×", remove, { class: "tool", title: "Delete", "aria-label": `Delete the draft ${title}` }),
      );
      return item;
    };

    workspace.save();
    const drafts = workspace.drafts.list();
    return [
      ...examples.map(({ name, title, settings }) =>
        menuItem(title, settings.source ?? "", opener({ example: name })),
      ),
      ...(drafts.length > 0 ? [h("h2", {}, "Your drafts"), ...drafts.map(draftItem)] : []),
    ];
  });
}
