import type { Settings, Summary } from "../core";
import { button, count, fill, h, prose, refill } from "../ui/dom";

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
export class Status {
  private readonly problems = button("", () => this.actions.nextProblem(), {
    title: "Go to the next one (F8)",
    hidden: true,
  });
  private readonly firstError = h("p.first-error", { hidden: true });
  private readonly offer = h("p.offer", { role: "status" });
  private readonly reason = h("p.reason");
  private readonly switches = h("div.switches");
  /** What the offer and the switches were drawn for. They are slow to lay out, and typing seldom changes them. */
  private drawn = "";

  constructor(
    element: HTMLElement,
    private readonly actions: StatusActions,
  ) {
    element.append(this.problems, this.firstError, this.offer, this.reason, this.switches);
  }

  show({ errors, warnings, firstError, reason, kind, offer }: Summary, settings: Settings): void {
    const counts = [errors > 0 && count(errors, "error"), warnings > 0 && count(warnings, "warning")];
    const label = counts.filter(Boolean).join(", ");
    if (label !== this.problems.textContent) {
      const className = errors > 0 ? "problems error" : "problems warning";
      Object.assign(this.problems, { textContent: label, hidden: !label, className });
    }
    say(this.firstError, firstError ?? "");
    say(this.reason, reason);

    const content = JSON.stringify([kind, settings, offer]);
    if (content === this.drawn) return;
    this.drawn = content;
    fill(
      this.offer,
      offer && `This fits ${offer} better.`,
      offer && button(`Switch to ${offer}`, () => this.actions.configure({ source: offer })),
    );
    const switches = SWITCHES.filter(([key]) => kind === "assembly" || key === "offsets").map(
      ([key, label, title]) => {
        const input = h("input", { type: "checkbox", checked: settings[key], "data-focus": key });
        input.addEventListener("change", () => this.actions.configure({ [key]: input.checked }));
        return h("label", { title }, input, label);
      },
    );
    refill(this.switches, ...switches);
  }
}

function say(element: HTMLElement, message: string): void {
  if (message === element.title) return;
  Object.assign(element, { title: message, hidden: !message });
  fill(element, ...prose(message));
}
