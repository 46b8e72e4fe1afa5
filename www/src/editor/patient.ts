import { type EditorState, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** About one frame. */
const LONGEST_WAIT_MS = 16;
const EDITING_KEYS = ["Enter", "Backspace", "Delete"];
/** Whatever the user does next must find the key in the text. */
const ACTIONS = ["keydown", "compositionstart", "pointerdown", "paste", "cut", "drop"];

/**
 * An editor that tells of each edit before it draws it, and holds a typed key back until `showKey`.
 * So the key and its rows share a frame. Once a key has asked for a frame, Chromium delivers no
 * message before that is painted, and the rows would always come in the next.
 */
export class PatientView extends EditorView {
  /** Runs from the press of a key until it is shown. */
  private wait: ReturnType<typeof setTimeout> | undefined;
  private heldKey: Transaction | undefined;

  constructor(
    parent: HTMLElement,
    private readonly tell: (edit: Transaction) => void,
  ) {
    super({ parent, dispatchTransactions: (transactions) => this.receive(transactions) });
    for (const type of ACTIONS) addEventListener(type, () => this.showKey(), true);
    // The first one after a press is the key's own.
    addEventListener("beforeinput", () => this.heldKey && this.showKey(), true);
    parent.addEventListener("keydown", (event) => this.awaitKey(event), true);
    // What the browser inserts by itself is in the page already.
    parent.addEventListener("beforeinput", (event) => event.defaultPrevented || this.showKey());
  }

  /** The state with the key that is held, if there is one. */
  get latest(): EditorState {
    return this.heldKey?.state ?? this.state;
  }

  showKey(): void {
    const { wait, heldKey } = this;
    if (wait === undefined) return;
    clearTimeout(wait);
    this.wait = this.heldKey = undefined;
    if (heldKey) this.update([heldKey.startState === this.state ? heldKey : again(heldKey, this.state)]);
    this.requestMeasure();
  }

  override setState(state: EditorState): void {
    this.showKey();
    super.setState(state);
  }

  /** The editor calls this on each press of a key, which would ask for the frame. */
  override requestMeasure(request?: Parameters<EditorView["requestMeasure"]>[0]): void {
    if (request || this.wait === undefined) super.requestMeasure(request);
  }

  private awaitKey(event: KeyboardEvent): void {
    if (event.target !== this.contentDOM || !isTyping(event)) return;
    this.wait = setTimeout(() => this.showKey(), LONGEST_WAIT_MS);
  }

  private receive(transactions: readonly Transaction[]): void {
    const { heldKey } = this;
    const edits = transactions.filter(({ docChanged }) => docChanged);
    if (heldKey && edits.length > 0) {
      // They were worked out for the text without the key.
      const changes = edits.map((edit) => edit.changes).reduce((all, next) => all.compose(next));
      this.showKey();
      this.dispatch({ changes: changes.map(heldKey.changes) });
      return;
    }
    for (const edit of edits) this.tell(edit);
    const [key] = edits;
    if (this.wait !== undefined && key && transactions.length === 1) {
      this.heldKey = key;
      // This is worked out when it is first read, and now there is time.
      void key.state;
    } else {
      this.update(transactions);
    }
  }
}

/** Keyboards on the screen edit the page by themselves, and the editor then makes up their events. */
function isTyping({ key, ctrlKey, metaKey, altKey, isComposing, isTrusted }: KeyboardEvent): boolean {
  const isPlain = isTrusted && !(ctrlKey || metaKey || altKey || isComposing);
  return isPlain && (key.length === 1 || EDITING_KEYS.includes(key));
}

/** The same edit, for a later state of the same text. */
function again(edit: Transaction, state: EditorState): Transaction {
  const { changes, selection, effects, scrollIntoView } = edit;
  const userEvent = edit.annotation(Transaction.userEvent);
  return state.update({ changes, selection, effects, scrollIntoView, userEvent });
}
