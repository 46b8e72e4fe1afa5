/** Turns a lesson's Markdown into data, so that no parser goes to the browser. docs/lessons.md has the format. */

import { Marked, type Token, type Tokens } from "marked";
import type { Plugin } from "vite";
import type { Block, Lesson, Question, Snippet } from "../src/lessons/lesson";
import { splitInputs } from "../src/state/inputs.ts";
import { readExercise } from "./exercises.ts";
import { isFence, optionsOf } from "./fences.ts";

/** What a lesson says of one line of a snippet. Only the tests read it. */
export interface Claim {
  snippet: Snippet;
  line: number;
  measure: string;
  values: string[];
}

const OPTIONS = [
  "source",
  "columns",
  "wave",
  "literal",
  "line",
  "bits",
  "hex",
  "run",
  "check",
  "ask",
  "choices",
];

const markdown = new Marked();

export const lessons: Plugin = {
  name: "lessons",
  transform(source, id) {
    if (!id.endsWith(".md")) return undefined;
    const data = /exercises\/[^/]+$/.test(id) ? readExercise(source).draft : readLesson(source).lesson;
    return `export default ${JSON.stringify(data)}`;
  },
};

export function readLesson(source: string): { lesson: Lesson; claims: Claim[] } {
  const [title, summary, ...body] = markdown.lexer(source).filter(({ type }) => type !== "space");
  if (title?.type !== "heading" || summary?.type !== "paragraph") {
    throw new Error("a lesson starts with its title and a paragraph that sums it up");
  }
  const claims: Claim[] = [];
  const blocks = body.map((token): Block => {
    if (isFence(token, "snippet")) return readSnippet(token, claims);
    if (token.type === "blockquote") return readQuestion(token.tokens ?? [], claims);
    if (token.type === "code") throw new Error(`this code is no snippet, so nothing checks it: ${token.raw}`);
    return markdown.parser([token]);
  });
  const lesson = { title: title.text, summary: markdown.parseInline(summary.text, { async: false }), blocks };
  return { lesson, claims };
}

function readQuestion(tokens: Token[], claims: Claim[]): Question {
  const fence = tokens.find((token) => isFence(token, "question"));
  const { ask, choices } = fence ? optionsOf(fence, OPTIONS) : {};
  if (!fence || !ask || !choices) {
    throw new Error(`a quotation needs a question fence with ask= and choices=: ${tokens[0]?.raw}`);
  }
  const at = tokens.indexOf(fence);
  return {
    prompt: markdown.parser(tokens.slice(0, at)),
    snippet: readSnippet(fence, claims),
    ask,
    choices: choices.split(","),
    explanation: markdown.parser(tokens.slice(at + 1)),
  };
}

function readSnippet(fence: Tokens.Code, claims: Claim[]): Snippet {
  const { source, columns, wave, literal, line, bits, hex, run, check } = optionsOf(fence, OPTIONS);
  if (!source || !columns) throw new Error(`a snippet needs source= and columns=: ${fence.raw}`);
  const isOn = (value: string | undefined): true | undefined => value === "1" || undefined;
  const [lines, inputs] = splitInputs(fence.text.split("\n"));
  const snippet: Snippet = {
    text: "",
    settings: {
      kind: "assembly",
      source,
      columns: columns.split(","),
      wave: ([32, 64] as const).find((lanes) => `${lanes}` === wave),
      literal: isOn(literal),
      inputs,
    },
    line: Number(line ?? 1),
    bits: isOn(bits),
    hex: isOn(hex),
    run: isOn(run),
    check: (["warnings", "occupancy"] as const).find((what) => what === check),
  };
  const code: string[] = [];
  for (const text of lines) {
    const [mark, measure = "", ...values] = text.split(/ +/);
    if (mark === "=") claims.push({ snippet, line: code.length, measure, values });
    else code.push(text);
  }
  snippet.text = code.join("\n");
  return snippet;
}
