/** Turns an exercise's Markdown into the fields of the form. docs/exercises.md has the format. */

import { Lexer } from "marked";
import type { Draft } from "../../web/pkg/emulator";
import { isFence, optionsOf } from "./fences.ts";

/** A plausible answer that must fail. Only the tests read it. */
export interface Mistake {
  text: string;
  /** Part of what it is told. */
  told: string;
}

export function readExercise(source: string): { draft: Required<Draft>; mistakes: Mistake[] } {
  const [title, ...body] = Lexer.lex(source);
  const fences = (kind: string) => body.filter((token) => isFence(token, kind));
  const [model] = fences("model");
  if (title?.type !== "heading" || !model) throw new Error("an exercise has a title and a model fence");
  const options = optionsOf(model, ["kind", "source", "wave", "results", "most"]);
  const paragraphs = body.filter(({ type }) => type === "paragraph");
  const draft = {
    title: title.text,
    task: paragraphs.map(({ raw }) => raw.trim()).join("\n\n"),
    kind: (options.kind ?? "run") as Required<Draft>["kind"],
    processor: options.source ?? "",
    wave: options.wave ?? "",
    starter: fences("starter")
      .map(({ text }) => `${text}\n`)
      .join(""),
    model: model.text,
    cases: fences("cases")[0]?.text ?? "",
    results: options.results ?? "",
    mostSize: options.most ?? "",
  };
  const mistakes = fences("wrong").map(({ text: fence }) => {
    const [text = "", told = ""] = fence.split("\n= ");
    return { text, told };
  });
  return { draft, mistakes };
}
