import { isolateHistory } from "@codemirror/commands";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { openFile, readFiles } from "../actions/files";
import type { Compared } from "../checks/checks";
import type { Processor, Second, Snapshot } from "../core";
import { editorState, removesMost } from "../editor/editor";
import { underline } from "../editor/problems";
import { button, count, h, refill } from "../ui/dom";
import { attempt } from "../ui/notices";
import { option, picker, processorOptions } from "../ui/picker";
import type { Host } from "../views";
import { colours } from "./colours";

const WORDS = { label: "Second text", hint: "Paste another version, or drop a file" };

/** The editor of the text that the first is compared with, and its head. */
export class SecondText {
  private readonly frame = h("div.editor");
  private readonly head = h("div.head");
  private readonly input = h("input", { type: "file", hidden: true });
  readonly element = h(
    "div.second",
    { "data-takes-files": true },
    h("div.heads", {}, this.head),
    this.frame,
    this.input,
  );
  readonly editor = new EditorView({ parent: this.frame });
  /** What the editor and the head stand for. It starts as something that the host cannot have. */
  private shown: Second | undefined = { text: "" };
  private processors: Processor[] = [];
  private compared: Compared | undefined;

  constructor(private readonly host: Host) {
    this.input.addEventListener("change", async () => {
      await this.open(this.input.files);
      this.input.value = "";
    });
    const drop = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.stopPropagation();
      void this.open(event.dataTransfer.files);
    };
    // Captured, because the editor would insert the file as text.
    this.element.addEventListener("drop", drop, { capture: true });
    void attempt("The processors could not be listed", async () => {
      this.processors = await host.engine.call("processors");
      this.drawHead();
    });
  }

  /** Takes over a second text that has come with a link or a draft. */
  update(): void {
    const { second } = this.host;
    if (second === this.shown) return;
    this.shown = second;
    const listener = EditorView.updateListener.of((update) => this.onUpdate(update));
    const { extension, refresh } = colours(this.editor, this.host.checks);
    this.editor.setState(editorState(second?.text ?? "", 1, [listener, extension], WORDS));
    refresh();
    this.showOutcome(undefined);
  }

  showOutcome(compared: Compared | undefined): void {
    this.compared = compared;
    this.editor.dispatch(underline(this.editor, compared?.problems ?? []));
    this.drawHead();
  }

  private onUpdate({ docChanged, state, transactions }: ViewUpdate): void {
    if (!docChanged) return;
    const isReplacement = transactions.some(removesMost);
    // The processor that came with one text does not apply to another.
    const detected = isReplacement && { source: undefined, wave: undefined };
    this.change({ text: state.doc.toString(), ...detected }, isReplacement);
  }

  private change(change: Partial<Second>, isReplacement = false): void {
    this.shown = { text: "", ...this.shown, ...change };
    this.host.setSecond(this.shown, isReplacement);
  }

  /** As an edit, so that it can be undone. */
  private replace({ text, settings: { source, wave } }: Snapshot): void {
    const changes = { from: 0, to: this.editor.state.doc.length, insert: text };
    this.editor.dispatch({
      changes,
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
    this.change({ source, wave });
  }

  private async open(list: FileList | null): Promise<void> {
    const [{ engine }, file] = [this.host, list?.[0]];
    if (!file) return;
    await attempt(`${file.name} could not be opened`, async () => {
      const [read] = await readFiles(engine, [file]);
      if (read) await openFile(engine, read, (snapshot) => this.replace(snapshot));
    });
  }

  private drawHead(): void {
    const { shown, compared } = this;
    const source = picker(
      "Processor of the second text",
      compared?.target ?? shown?.source ?? "detect",
      [option("", "Detect"), ...processorOptions(this.processors)],
      shown?.source,
      (source) => this.change({ source }),
    );
    const wave = picker(
      "Wave size of the second text",
      `wave${compared?.wave ?? shown?.wave ?? ""}`,
      [option("", "Detect"), option("32", "wave32"), option("64", "wave64")],
      shown?.wave?.toString(),
      (wave) => this.change({ wave: wave ? (Number(wave) as Second["wave"]) : undefined }),
    );
    const error = compared?.problems.find(({ severity }) => severity === "error");
    const showError = (): void => {
      const anchor = Math.min(error?.from ?? 0, this.editor.state.doc.length);
      this.editor.dispatch({ selection: { anchor }, scrollIntoView: true });
      this.editor.focus();
    };
    const tool = (label: string, action: () => void): HTMLElement =>
      button(label, action, { "data-focus": label });
    refill(
      this.head,
      h(
        "div.title",
        {},
        h("strong", {}, "Compared with"),
        source,
        compared && h("small", {}, shown?.source ? "chosen" : "detected"),
      ),
      h(
        "div.facts",
        {},
        compared && wave,
        compared &&
          error &&
          button(count(compared.errors, "error"), showError, { class: "errors", title: error.message }),
        h(
          "span.more",
          {},
          tool("Choose a file", () => this.input.click()),
          tool("Copy the first text", () => this.replace(this.host.snapshot())),
        ),
      ),
    );
  }
}
