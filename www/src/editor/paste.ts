import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const LONG_TEXT = 1 << 20;

/** Fetching a long text, splitting it into lines and inserting it are all slow, so each has its own task. */
export const longPastes: Extension = EditorView.domEventHandlers({
  paste: (event, view) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (text.length < LONG_TEXT) return false;
    setTimeout(() => {
      const lines = view.state.toText(text);
      setTimeout(() =>
        view.dispatch(view.state.replaceSelection(lines), { userEvent: "input.paste", scrollIntoView: true }),
      );
    });
    return true;
  },
});
