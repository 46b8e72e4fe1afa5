/** What a step of the browser's history shows. */

import type { Settings, Snapshot } from "../core";
import { isRecord, read, write } from "./storage";

const VERSION = 1;

/** A link in the step's URL comes before all of these but `settings`. */
export interface Entry {
  draft?: string;
  example?: string;
  /** A draft that this tab does not own, as it was when it was opened. Its owner may change it. */
  copy?: Snapshot;
  /** What the user chose for a text that they have not edited. */
  settings?: Settings;
}

/** Entering the page's address again empties its step, so the tab's last draft is kept apart as well. */
export function currentEntry(): Entry {
  if (isRecord(history.state)) return history.state;
  const last = location.hash ? undefined : read("sessionStorage", "entry");
  return isRecord(last) && last.version === VERSION && isRecord(last.entry) ? last.entry : {};
}

export function rememberEntry(): void {
  const entry: Entry = history.state ?? {};
  if (entry.draft || entry.copy) write("sessionStorage", "entry", { version: VERSION, entry });
}

export function plainUrl(): string {
  return location.href.replace(/#.*/s, "");
}
