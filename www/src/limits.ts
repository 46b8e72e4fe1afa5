/** What this browser does not let the site do. It is said above every page. */

import { write } from "./state/storage";
import { button, byId, h } from "./ui/dom";

export function sayAssemblerIsUnavailable(reason: string): void {
  const message = `The assembler could not start: it needs WebAssembly and Web Workers (${reason}).`;
  byId("limits").append(h("p.notice", {}, message));
}

export function checkStorage(): void {
  if (write("localStorage", "probe", true) && write("localStorage", "probe", undefined)) return;
  const message = "The browser's storage is switched off or full, so drafts and View settings are not kept.";
  const dismiss = button("Dismiss", () => notice.remove());
  const notice = h("p.notice", {}, h("span", {}, message), dismiss);
  byId("limits").append(notice);
}
