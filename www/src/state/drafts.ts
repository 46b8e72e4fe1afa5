/** Drafts in the browser's storage. A draft is only ever written by the tab that started it. */

import type { Snapshot } from "../core";
import { isRecord, keys, read, write } from "./storage";

const VERSION = 1;
const KEY = "draft.";
const MOST_DRAFTS = 50;

export interface Draft extends Snapshot {
  id: string;
  /** Milliseconds since 1970. */
  saved: number;
}

export class Drafts {
  private readonly owned = new Set<unknown>();

  constructor() {
    // Ownership is in storage only while the page reloads. A duplicated tab gets a copy of the
    // session's storage, and must not find it there.
    const reclaim = (): void => {
      const owned = read("sessionStorage", "owned");
      for (const id of Array.isArray(owned) ? owned : []) this.owned.add(id);
      write("sessionStorage", "owned", undefined);
    };
    reclaim();
    addEventListener("pageshow", reclaim);
    addEventListener("pagehide", () => write("sessionStorage", "owned", [...this.owned]));
  }

  owns(id: string): boolean {
    return this.owned.has(id);
  }

  start(): string {
    for (const { id } of this.list().slice(MOST_DRAFTS - 1)) this.remove(id);
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.owned.add(id);
    return id;
  }

  save(id: string, snapshot: Snapshot): boolean {
    return write("localStorage", KEY + id, { version: VERSION, saved: Date.now(), ...snapshot });
  }

  load(id: string): Draft | undefined {
    const stored = read("localStorage", KEY + id);
    if (!isRecord(stored) || stored.version !== VERSION || typeof stored.text !== "string") return undefined;
    return {
      id,
      text: stored.text,
      settings: isRecord(stored.settings) ? stored.settings : {},
      line: Math.trunc(Number(stored.line)) || 1,
      saved: Number(stored.saved) || 0,
    };
  }

  remove(id: string): void {
    write("localStorage", KEY + id, undefined);
  }

  /** The newest first. */
  list(): Draft[] {
    return keys("localStorage")
      .flatMap((key) => (key.startsWith(KEY) && this.load(key.slice(KEY.length))) || [])
      .sort((a, b) => b.saved - a.saved);
  }
}
