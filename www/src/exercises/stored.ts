/** What the browser keeps of exercises: a student's answers, and a teacher's drafts. */

import type { Draft } from "../../../web/pkg/emulator";
import { isRecord, keys, read, write } from "../state/storage";

const VERSION = 1;
const ANSWER = "answer.";
const DRAFT = "exercise.";

export interface Progress {
  text: string;
  /** Some answer has passed, though it may since have been edited. */
  isSolved: boolean;
}

function stored(key: string): Record<string, unknown> | undefined {
  const value = read("localStorage", key);
  return isRecord(value) && value.version === VERSION ? value : undefined;
}

export function progressOf(exercise: string): Progress | undefined {
  const { text, isSolved } = stored(ANSWER + exercise) ?? {};
  return typeof text === "string" ? { text, isSolved: isSolved === true } : undefined;
}

/** Returns whether it was stored, as does `keepDraft`. */
export function keepProgress(exercise: string, progress: Progress): boolean {
  return write("localStorage", ANSWER + exercise, { version: VERSION, ...progress });
}

export function draftOf(id: string): Draft | undefined {
  const value = stored(DRAFT + id);
  return value && Object.fromEntries(Object.entries(value).filter(([, field]) => typeof field === "string"));
}

export function keepDraft(id: string, draft: Draft | undefined): boolean {
  return write("localStorage", DRAFT + id, draft && { version: VERSION, ...draft });
}

export function draftIds(): string[] {
  return keys("localStorage")
    .flatMap((key) => (key.startsWith(DRAFT) ? key.slice(DRAFT.length) : []))
    .sort();
}
