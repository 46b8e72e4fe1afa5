import { button, byId, h } from "./dom";

const BRIEF_MS = 4000;

/** A word that something worked, which goes away by itself. */
export function confirm(message: string): void {
  const toast = h("p.toast", {}, message);
  byId("notices").querySelector(".toast")?.remove();
  byId("notices").append(toast);
  setTimeout(() => toast.remove(), BRIEF_MS);
}

/** A message that stays until it is dismissed. */
export function warn(message: string): void {
  const notices = byId("notices");
  if ([...notices.querySelectorAll(".notice span")].some((shown) => shown.textContent === message)) return;
  const dismiss = button("Dismiss", () => notice.remove());
  const notice = h("p.notice", {}, h("span", {}, message), dismiss);
  notices.append(notice);
}

export function clearWarnings(): void {
  for (const notice of byId("notices").querySelectorAll(".notice")) notice.remove();
}

/** Runs what the user asked for. If it fails, says `failure` and then why. */
export async function attempt(failure: string, action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    warn(`${failure}: ${messageOf(error)}.`);
  }
}

export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");
}
