/** A run beside a small editor, in a lesson or an exercise. */

import type { EditorView } from "@codemirror/view";
import type { Inputs, Settings } from "../core";
import type { Engine } from "../engine/engine";
import { h } from "../ui/dom";
import { attempt } from "../ui/notices";
import type { RunView } from "./view";

/** The emulator is loaded when it is first shown. */
export class InlineRun {
  readonly element = h("div.inline-run", { hidden: true });
  private view: Promise<RunView> | undefined;

  /** The inputs among the `settings` follow what is typed in the panel. */
  constructor(
    private readonly editor: EditorView,
    private readonly engine: Engine,
    public settings: Settings,
    private readonly signal: AbortSignal,
  ) {}

  get isShown(): boolean {
    return !this.element.hidden;
  }

  async show(isShown: boolean, inputs: Inputs | undefined = this.settings.inputs): Promise<void> {
    this.settings = { ...this.settings, inputs };
    this.element.hidden = !isShown;
    if (isShown) this.view ??= this.load();
    await this.update();
  }

  /** The text may have changed. */
  update(): Promise<void> {
    return attempt("The emulator could not be loaded", async () => {
      const view = await this.view;
      // A page that was left meanwhile must not start a worker that nothing ends.
      if (!this.signal.aborted) await view?.update(this.isShown);
    });
  }

  private async load(): Promise<RunView> {
    const { RunView } = await import("./view");
    const { editor, engine, element, signal } = this;
    const files: never[] = [];
    const view = new RunView({
      editor,
      signal,
      text: () => ({ doc: editor.state.doc, files, settings: this.settings }),
      executable: () => engine.call("snippetExecutable", editor.state.doc.toString(), this.settings),
      setInputs: (inputs) => void this.show(true, inputs),
      takesKeys: () => editor.hasFocus || element.contains(document.activeElement),
    });
    element.append(view.element);
    return view;
  }
}
