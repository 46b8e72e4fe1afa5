import type { Workspace } from "../state/workspace";
import { copy, NoClipboard } from "../ui/clipboard";
import { button } from "../ui/dom";
import { attempt, confirm, warn } from "../ui/notices";

/** Chat and mail programs start to cut links at about this length. */
const LONG_LINK = 8000;

export function shareButton(workspace: Workspace): HTMLElement {
  const share = async (): Promise<void> => {
    const link = workspace.link();
    try {
      await copy(link);
    } catch (error) {
      if (!(error instanceof NoClipboard)) throw error;
      warn("The browser did not let us copy the link. It is in the address bar.");
      return;
    }
    const url = await link;
    const caution = ` It is ${url.length.toLocaleString("en")} characters long, and some programs cut long links.`;
    confirm(`Link copied.${url.length > LONG_LINK ? caution : ""}`);
  };
  return button("Share", () => void attempt("No link was made", share), { class: "primary" });
}
