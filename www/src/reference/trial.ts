import type { Trial } from "../core";
import type { Engine } from "../engine/engine";
import { fill, h } from "../ui/dom";

/** Someone who has tried one instruction is likely to try the next. */
let isWanted = false;

/** "Try it". The emulator is loaded when it is first opened. */
export function trial(content: Trial, engine: Engine): HTMLElement {
  const place = h("div.tried", {}, h("small", {}, "Loading…"));
  const element = h("details.trial", { open: isWanted }, h("summary", {}, "Try it"), place);
  const load = async (): Promise<void> => {
    const module = await import("../run/trial").catch(() => undefined);
    fill(
      place,
      module?.tryOut(content, engine) ?? "Its code did not arrive. Check the connection, and reload.",
    );
  };
  element.addEventListener("toggle", load, { once: true });
  element.addEventListener("toggle", () => {
    isWanted = element.open;
  });
  return element;
}
