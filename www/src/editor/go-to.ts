import { EditorView } from "@codemirror/view";

/** Puts the cursor on a line, counted from 0, and scrolls to it. */
export function goToLine(editor: EditorView, line: number, y: "center" | "start" = "center"): void {
  const { doc } = editor.state;
  const anchor = doc.line(Math.min(line + 1, doc.lines)).from;
  // At the start, the label above a loop stays in sight.
  const yMargin = y === "start" ? 2 * editor.defaultLineHeight : 0;
  editor.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y, yMargin }) });
}
