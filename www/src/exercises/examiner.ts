import type { Examiner } from "../../../web/pkg/emulator";
import { LazyRemote } from "../engine/second";
import { pageLink } from "../router/page";
import { copy } from "../ui/clipboard";
import { button } from "../ui/dom";
import { attempt, confirm, warn } from "../ui/notices";

export const examiner = new LazyRemote<Examiner>(
  {
    title: "grader",
    spawn: (name) => new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name }),
  },
  (reason) => warn(`${reason}.`),
);

/** It holds the whole exercise, so it also serves `gfxasm grade`. */
export function linkTo(data: string): string {
  return new URL(pageLink(["exercises", data]), location.href).href;
}

export function copyButton(label: string, text: () => string): HTMLElement {
  const copyText = async (): Promise<void> => {
    await copy(Promise.resolve(text()));
    confirm("Copied.");
  };
  return button(label, () => void attempt("Nothing was copied", copyText));
}
