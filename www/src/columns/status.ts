import type { Settings, Summary } from "../core";
import { button, count, h, prose, refill } from "../ui/dom";

export interface StatusActions {
  configure(change: Settings): void;
  nextProblem(): void;
}

const SWITCHES = [
  ["literal", "Literal text", "Assemble the text as it stands on every processor, with no respelling"],
  ["bytes", "Bytes", "Show bytes in memory order, not dwords"],
  ["offsets", "Offsets", "Show each instruction's offset"],
] as const;

/** The bar under the rows: how the text was read, what is wrong with it, and how it is shown. */
export function drawStatus(
  element: HTMLElement,
  { errors, warnings, firstError, reason, kind }: Summary,
  settings: Settings,
  actions: StatusActions,
): void {
  const problems = [errors > 0 && count(errors, "error"), warnings > 0 && count(warnings, "warning")];
  const switches = SWITCHES.filter(([key]) => kind === "assembly" || key === "offsets").map(
    ([key, label, title]) => {
      const input = h("input", { type: "checkbox", checked: settings[key], "data-focus": key });
      input.addEventListener("change", () => actions.configure({ [key]: input.checked }));
      return h("label", { title }, input, label);
    },
  );
  refill(
    element,
    errors + warnings > 0 &&
      button(problems.filter(Boolean).join(", "), actions.nextProblem, {
        class: errors > 0 ? "problems error" : "problems warning",
        title: "Go to the next one (F8)",
      }),
    firstError && h("p.first-error", { title: firstError }, ...prose(firstError)),
    h("p.reason", { title: reason }, ...prose(reason)),
    h("div.switches", {}, ...switches),
  );
}
