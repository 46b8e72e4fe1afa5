import { count, fill, h } from "../ui/dom";
import { attempt } from "../ui/notices";
import { html } from "./html";
import type { Question } from "./lesson";
import { contentOf, measure, NONE } from "./measure";
import { isObserved, observe } from "./observe";
import { type Bench, drawSnippet, targetLabel } from "./snippet";

/** The predictions made so far, so that a look at another page does not lose them. */
const predictions = new Map<Question, string[]>();

/** Takes a prediction for each column, and only then asks the assembler or the emulator. */
export async function drawQuestion(question: Question, bench: Bench): Promise<HTMLElement> {
  const { snippet, ask, choices } = question;
  const targets = snippet.settings.columns ?? [];
  const { text } = await contentOf(bench.engine, snippet).catch(() => snippet);
  const code = h("pre", {}, text);
  const verdict = h("p.verdict", { tabindex: -1 });
  const check = h("button.primary", {}, "Check");
  const groups = targets.map((target) => {
    const radios = choices.map((value) =>
      h("label", {}, h("input", { type: "radio", name: target, value, required: true }), wording(value)),
    );
    return h("fieldset", {}, h("legend", {}, ...targetLabel(target, bench)), ...radios);
  });
  const form = h("form", {}, h("div.predictions", {}, ...groups), check);
  const answer = h("div.answer");

  const reveal = async (predicted: string[]): Promise<void> => {
    const content = await contentOf(bench.engine, snippet);
    const actual = isObserved(ask)
      ? [await observe(bench, content, ask)]
      : await measure(bench.engine, content, ask);
    fill(answer, await drawSnippet(snippet, bench), html(question.explanation));
    predictions.set(question, predicted);
    groups.forEach((group, column) => {
      mark(
        group,
        predicted[column],
        actual[column] ?? NONE,
        isObserved(ask) ? "The answer is" : "The assembler says:",
      );
    });
    const right = actual.filter((value, column) => value === predicted[column]).length;
    const score = `Right on ${right} of ${count(targets.length, "processor")}.`;
    verdict.textContent = right === targets.length ? "Right." : right === 0 ? "Not this time." : score;
    check.replaceWith(verdict);
    code.remove();
  };
  // Not on `submit`, which a sandboxed frame never gets.
  check.addEventListener("click", async (event) => {
    event.preventDefault();
    if (!form.reportValidity()) return;
    const predicted = [...new FormData(form).values()].map(String);
    await attempt("The prediction could not be checked", () => reveal(predicted));
    verdict.focus();
  });
  const earlier = predictions.get(question);
  if (earlier) await attempt("The prediction could not be checked", () => reveal(earlier));

  return h("div.question", {}, h("h3", {}, "Predict"), html(question.prompt), code, form, answer);
}

function mark(group: HTMLFieldSetElement, predicted: string | undefined, actual: string, lead: string): void {
  if (group.disabled) return;
  group.disabled = true;
  for (const input of group.querySelectorAll("input")) input.checked = input.value === predicted;
  group.append(
    predicted === actual ? h("p.right", {}, "Right") : h("p.wrong", {}, `${lead} ${wording(actual)}`),
  );
}

function wording(value: string): string {
  return value === NONE ? "no encoding" : value;
}
