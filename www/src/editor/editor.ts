import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Text, type Transaction } from "@codemirror/state";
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

const SOURCE = { label: "Source", hint: "Paste assembly, a listing or hex, or drop a file" };

/** A fresh editor state, with no undo history, and the cursor on `line`, counted from 1. */
export function editorState(
  text: string,
  line: number,
  extensions: Extension,
  { label, hint } = SOURCE,
): EditorState {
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
      placeholder(hint),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    ],
  });
}

/** All of a text, or half of it and more than a line. */
export function removesMost(transaction: Transaction): boolean {
  const { doc } = transaction.startState;
  let [characters, lineBreaks] = [0, 0];
  transaction.changes.iterChangedRanges((from, to) => {
    characters += to - from;
    lineBreaks += doc.lineAt(to).number - doc.lineAt(from).number;
  });
  return characters > 1 && (characters === doc.length || (lineBreaks > 0 && 2 * characters >= doc.length));
}
