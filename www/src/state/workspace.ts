import type { Snapshot } from "../core";
import type { Playground } from "../playground";
import { clearWarnings, messageOf, warn } from "../ui/notices";
import { Drafts } from "./drafts";
import { currentEntry, type Entry, plainUrl, rememberEntry } from "./entry";
import { examples, firstExample } from "./examples";

const SAVE_DELAY_MS = 400;

/**
 * Ties the playground to the URL, the browser's history and the drafts. Opening anything makes a new
 * history entry. Editing what this tab does not own starts a new draft, and so does replacing a text,
 * so none is overwritten.
 */
export class Workspace {
  readonly drafts = new Drafts();
  /** Where edits are saved. */
  private draft: string | undefined;
  private saveTimer: ReturnType<typeof setTimeout> | undefined;
  private isEmpty = true;
  private navigations = 0;

  constructor(private readonly playground: Playground) {
    addEventListener("pagehide", () => {
      this.leave();
      rememberEntry();
    });
    document.addEventListener("visibilitychange", () => this.save());
    addEventListener("beforeunload", (event) => {
      this.leave();
      if (!this.drafts.saveAll()) event.preventDefault();
    });
  }

  /** Shows what the URL and its history entry stand for. */
  async followUrl(): Promise<void> {
    const navigation = ++this.navigations;
    const entry = currentEntry();
    if (!location.hash) return this.showEntry(entry);
    try {
      const snapshot = await this.playground.readLink(location.href);
      if (navigation !== this.navigations) return;
      this.show({ ...snapshot, settings: entry.settings ?? snapshot.settings }, undefined);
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
    this.playground.offerKeys();
  }

  /** Opens a text that exists nowhere else, as a new draft. */
  create(snapshot: Snapshot): void {
    this.navigations++;
    // So two files can be opened in either order.
    const second = snapshot.settings.view === "compare" ? this.playground.second : undefined;
    this.show({ ...snapshot, second }, this.drafts.start());
    history.pushState({ draft: this.draft }, "", plainUrl());
    this.saveSoon();
    this.playground.offerKeys();
  }

  /** Most of the text is about to go. It stays in its draft, and the edit starts another. */
  replacing(): void {
    if (!this.draft) return;
    this.leave();
    const drafts = this.drafts.list();
    const own = drafts.find(({ id }) => id === this.draft);
    // Undo and redo would otherwise pile up copies.
    const hasTwin = drafts.some(
      (other) => other !== own && other.text === own?.text && other.second?.text === own.second?.text,
    );
    if (!hasTwin) this.draft = undefined;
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

  /** A setting alone is no reason for a draft. */
  configured(): void {
    if (this.draft) this.edited();
    else history.replaceState({ ...history.state, settings: this.playground.snapshot().settings }, "");
  }

  /** Puts a link to the present state in the address bar, and returns it. */
  async link(): Promise<string> {
    const url = await this.playground.engine.call("makeLink", plainUrl(), this.playground.snapshot());
    if (url !== location.href) history.pushState({ draft: this.draft }, "", url);
    return url;
  }

  save(): void {
    clearTimeout(this.saveTimer);
    // With no edit waiting, only the cursor may have moved, which does not make this the newest draft.
    if (!this.draft || this.saveTimer === undefined) return;
    this.saveTimer = undefined;
    const hasWarned = this.drafts.isUnsaved(this.draft);
    if (this.drafts.save({ id: this.draft, saved: Date.now(), ...this.playground.snapshot() })) return;
    if (hasWarned) return;
    warn(
      "This text will not survive a reload: the browser's storage is switched off, or has no room for it.",
    );
  }

  private saveSoon(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  /** The text is about to leave the screen, and another tab may have deleted its draft. */
  private leave(): void {
    const { draft, drafts } = this;
    if (draft && !drafts.deleted.has(draft) && !drafts.load(draft)) this.saveSoon();
    this.save();
  }

  private showEntry(entry: Entry): void {
    this.leave();
    const { settings } = entry;
    const example = examples.find(({ name }) => name === entry.example);
    const id = example || entry.copy ? undefined : (entry.draft ?? this.drafts.list()[0]?.id);
    const draft = id === undefined ? undefined : this.drafts.load(id);
    if (draft && this.drafts.owns(draft.id)) {
      this.show(draft, draft.id);
      history.replaceState({ draft: id }, "");
      return;
    }
    const copy = entry.copy ?? draft;
    const shown = copy ?? example ?? firstExample;
    this.show({ ...shown, settings: settings ?? shown.settings }, undefined);
    history.replaceState(
      copy ? { copy, settings } : { example: (example ?? firstExample).name, settings },
      "",
    );
  }

  private show({ text, settings, line, second }: Snapshot, draft: string | undefined): void {
    this.leave();
    clearWarnings();
    this.draft = draft;
    this.isEmpty = false;
    this.playground.open({ text, settings, line, second });
  }
}
