import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  tooltips,
} from "@codemirror/view";
import { marks } from "./marks";
import { longPastes } from "./paste";
import { directTyping } from "./typing";

/** A fresh editor state, with no undo history, and the cursor on `line`, counted from 1. */
export function editorState(text: string, line: number, extensions: Extension): EditorState {
  const doc = Text.of(text.split(/\r\n?|\n/));
  return EditorState.create({
    doc,
    selection: { anchor: doc.line(Math.min(Math.max(line, 1), doc.lines)).from },
    extensions: [
      extensions,
      marks,
      longPastes,
      directTyping,
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      search({ top: true, scrollToMatch: (match) => EditorView.scrollIntoView(match, { y: "center" }) }),
      tooltips({ position: "fixed" }),
      placeholder("Paste assembly, a listing or hex, or drop a file"),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
    ],
  });
}
