/**
 * Drafts in the browser's storage. A draft is only ever written by the tab that started it, and only
 * ever removed by the user.
 */

import type { Second, Snapshot } from "../core";
import { isRecord, keys, read, write } from "./storage";

const VERSION = 1;
const KEY = "draft.";

export interface Draft extends Snapshot {
  id: string;
  /** Milliseconds since 1970. */
  saved: number;
}

export class Drafts {
  /** What the user deleted since the page was loaded, and can still restore. */
  readonly deleted = new Map<string, Draft>();
  private readonly owned = new Set<unknown>();
  /** What storage refused. It lasts as long as the page. */
  private readonly unsaved = new Map<string, Draft>();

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

  isUnsaved(id: string): boolean {
    return this.unsaved.has(id);
  }

  start(): string {
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.owned.add(id);
    return id;
  }

  /** Returns whether storage took it. */
  save(draft: Draft): boolean {
    const { id, ...content } = draft;
    this.deleted.delete(id);
    if (write("localStorage", KEY + id, { version: VERSION, ...content })) this.unsaved.delete(id);
    else this.unsaved.set(id, draft);
    return !this.unsaved.has(id);
  }

  /** Offers storage once more what it refused. Returns whether it now has everything. */
  saveAll(): boolean {
    for (const draft of this.unsaved.values()) this.save(draft);
    return this.unsaved.size === 0;
  }

  load(id: string): Draft | undefined {
    if (this.unsaved.has(id)) return this.unsaved.get(id);
    const stored = read("localStorage", KEY + id);
    if (!isRecord(stored) || stored.version !== VERSION || typeof stored.text !== "string") return undefined;
    return {
      id,
      text: stored.text,
      settings: isRecord(stored.settings) ? stored.settings : {},
      line: Math.trunc(Number(stored.line)) || 1,
      second: isSecond(stored.second) ? stored.second : undefined,
      saved: Number(stored.saved) || 0,
    };
  }

  remove(draft: Draft): void {
    this.deleted.set(draft.id, this.load(draft.id) ?? draft);
    this.unsaved.delete(draft.id);
    write("localStorage", KEY + draft.id, undefined);
  }

  /** The newest first. */
  list(): Draft[] {
    const stored = keys("localStorage").flatMap((key) => (key.startsWith(KEY) ? key.slice(KEY.length) : []));
    const ids = new Set([...stored, ...this.unsaved.keys()]);
    return [...ids].flatMap((id) => this.load(id) ?? []).sort(newestFirst);
  }
}

function isSecond(stored: unknown): stored is Second {
  return isRecord(stored) && typeof stored.text === "string";
}

export function newestFirst(one: Draft, other: Draft): number {
  return other.saved - one.saved;
}
