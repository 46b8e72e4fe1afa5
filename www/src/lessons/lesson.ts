/** A lesson, as www/build/lessons.ts makes it from Markdown. */

import type { Snapshot } from "../core";

export interface Lesson {
  title: string;
  /** HTML, as all prose is. */
  summary: string;
  blocks: Block[];
}

export type Block = string | Snippet | Question;

export interface Snippet extends Snapshot {
  /** Opens with the bits of its selected line on show. */
  bits?: boolean;
  /** Stands for its own machine code, which each column then decodes. */
  hex?: boolean;
  /** Opens with a run in place of the columns. */
  run?: boolean;
  /** Shows the checks' warnings, or those and the occupancy. */
  check?: "warnings" | "occupancy";
}

/** The reader predicts the measure `ask` of the snippet's selected line, for each column. */
export interface Question {
  prompt: string;
  snippet: Snippet;
  ask: string;
  choices: string[];
  explanation: string;
}
