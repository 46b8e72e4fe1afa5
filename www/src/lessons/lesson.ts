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
}

/** The reader predicts the measure `ask` of the snippet's selected line, for each column. */
export interface Question {
  prompt: string;
  snippet: Snippet;
  ask: string;
  choices: string[];
  explanation: string;
}
