import type { Snapshot } from "../core";
import type { Playground } from "../playground";
import { clearWarnings, messageOf, warn } from "../ui/notices";
import { Drafts } from "./drafts";
import { examples, firstExample } from "./examples";
import { isRecord } from "./storage";

const SAVE_DELAY_MS = 400;

/** What a history entry shows, unless its URL holds a link. */
export interface Entry {
  draft?: string;
  example?: string;
}

/**
 * Ties the playground to the URL, the browser's history and the drafts. Opening anything makes a new
 * history entry, and editing what this tab does not own starts a new draft, so no text is overwritten.
 */
export class Workspace {
  readonly drafts = new Drafts();
  /** Where edits are saved. */
  private draft: string | undefined;
  private saveTimer: ReturnType<typeof setTimeout> | undefined;
  /** Drafts that storage refused, kept so that Back still finds them. */
  private readonly unsaved = new Map<string, Snapshot>();
  private isEmpty = true;
  private navigations = 0;

  constructor(private readonly playground: Playground) {
    addEventListener("pagehide", () => this.save());
    document.addEventListener("visibilitychange", () => this.save());
    addEventListener("beforeunload", (event) => {
      this.save();
      if (this.draft && this.unsaved.has(this.draft)) event.preventDefault();
    });
  }

  /** Shows what the URL and its history entry stand for. */
  async followUrl(): Promise<void> {
    const navigation = ++this.navigations;
    const entry: Entry = isRecord(history.state) ? history.state : {};
    if (!location.hash) return this.showEntry(entry);
    try {
      const snapshot = await this.playground.readLink(location.href);
      if (navigation === this.navigations) this.show(snapshot, undefined);
    } catch (error) {
      if (navigation !== this.navigations) return;
      if (this.isEmpty) this.showEntry(entry);
      warn(`The link could not be opened: ${messageOf(error)}.`);
    }
  }

  visit(entry: Entry): void {
    this.navigations++;
    history.pushState(entry, "", plainUrl());
    this.showEntry(entry);
  }

  /** Opens a text that exists nowhere else, as a new draft. */
  create(snapshot: Snapshot): void {
    this.navigations++;
    this.show(snapshot, this.drafts.start());
    history.pushState({ draft: this.draft }, "", plainUrl());
    this.saveSoon();
  }

  edited(): void {
    const isNew = !this.draft;
    this.draft ??= this.drafts.start();
    const entry: Entry = { draft: this.draft };
    // Back leads to the link or the example as it was opened.
    if (location.hash || (isNew && history.state?.example)) history.pushState(entry, "", plainUrl());
    else if (isNew) history.replaceState(entry, "");
    this.saveSoon();
  }

  /** Puts a link to the present state in the address bar, and returns it. */
  async link(): Promise<string> {
    const url = await this.playground.engine.call("makeLink", plainUrl(), this.playground.snapshot());
    if (url !== location.href) history.pushState(history.state, "", url);
    return url;
  }

  save(): void {
    clearTimeout(this.saveTimer);
    // With no edit waiting, only the cursor may have moved, which does not make this the newest draft.
    if (!this.draft || this.saveTimer === undefined) return;
    this.saveTimer = undefined;
    const snapshot = this.playground.snapshot();
    if (this.drafts.save(this.draft, snapshot)) {
      this.unsaved.delete(this.draft);
      return;
    }
    if (!this.unsaved.has(this.draft)) {
      warn(
        "This text will not survive a reload: the browser's storage is switched off, or has no room for it.",
      );
    }
    this.unsaved.set(this.draft, snapshot);
  }

  private saveSoon(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  private showEntry(entry: Entry): void {
    this.save();
    const example = examples.find(({ name }) => name === entry.example);
    const id = example ? undefined : (entry.draft ?? this.drafts.list()[0]?.id);
    const draft = id === undefined ? undefined : (this.unsaved.get(id) ?? this.drafts.load(id));
    this.show(draft ?? example ?? firstExample, draft && id && this.drafts.owns(id) ? id : undefined);
    history.replaceState(draft ? { draft: id } : { example: (example ?? firstExample).name }, "");
  }

  private show({ text, settings, line }: Snapshot, draft: string | undefined): void {
    this.save();
    clearWarnings();
    this.draft = draft;
    this.isEmpty = false;
    this.playground.open({ text, settings, line });
  }
}

function plainUrl(): string {
  return location.href.replace(/#.*/s, "");
}
