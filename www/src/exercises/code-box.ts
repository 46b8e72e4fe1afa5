import { EditorView } from "@codemirror/view";
import type { Settings } from "../core";
import { editorState } from "../editor/editor";
import { showLines } from "../editor/marks";
import { applyEdit, underline } from "../editor/problems";
import { coalesce } from "../engine/coalesce";
import type { Engine } from "../engine/engine";
import { viewOf } from "../lessons/measure";

interface Context {
  engine: Engine;
  signal: AbortSignal;
  settings(): Settings;
  edited(): void;
}

/** An editor with colours and underlines, and no columns. */
export class CodeBox {
  readonly view = new EditorView();
  /** Without the assembler there are no colours, which the page says by itself. */
  readonly refresh = coalesce(
    () => this.colour(),
    () => {},
  );

  constructor(
    label: string,
    text: string,
    private readonly context: Context,
  ) {
    const listener = EditorView.updateListener.of(({ docChanged }) => {
      if (!docChanged) return;
      this.refresh();
      context.edited();
    });
    this.view.setState(editorState(text, 1, listener, { label, hint: "" }));
    context.signal.addEventListener("abort", () => this.view.destroy());
    this.refresh();
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** As an edit, so that it can be undone. */
  replace(insert: string): void {
    const { doc } = this.view.state;
    applyEdit(this.view, { from: 0, to: doc.length, insert }, doc);
    this.view.focus();
  }

  private async colour(): Promise<void> {
    const [{ doc }, { engine, settings }] = [this.view.state, this.context];
    const { lines, problems } = await viewOf(engine, { text: this.text, settings: settings(), line: 1 });
    if (doc !== this.view.state.doc) return;
    const marks = showLines.of({ lines, metrics: { line: 0, pitch: 0 } });
    this.view.dispatch({ effects: marks }, underline(this.view, problems));
  }
}
