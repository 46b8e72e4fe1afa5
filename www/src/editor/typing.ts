import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/**
 * Inserts typed text directly. The editor would let the browser insert it and lay out the page, and
 * then read it back. That is still the way for composed text, and for keyboards on the screen,
 * which watch the page.
 */
export const directTyping: Extension = EditorView.domEventHandlers({
  beforeinput: ({ inputType, data, cancelable, isComposing }, view) => {
    const isPlain = inputType === "insertText" && cancelable && !isComposing && !view.compositionStarted;
    if (!isPlain || !data || isTouchScreen.matches || !isAtCursor(view)) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

const isTouchScreen = matchMedia("(pointer: coarse)");

/** Not so for an accent that is picked from a list, which replaces the letter before the cursor. */
function isAtCursor(view: EditorView): boolean {
  const { anchorNode, anchorOffset, isCollapsed } = getSelection() ?? {};
  const { empty, head } = view.state.selection.main;
  return empty && !!isCollapsed && !!anchorNode && view.posAtDOM(anchorNode, anchorOffset) === head;
}
