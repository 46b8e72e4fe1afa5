import { pages } from "../router/pages";

/** Makes the site work offline, and keeps this tab working after the host has moved to a new release. */
export async function keepRelease(): Promise<void> {
  try {
    const entry = document.querySelector("script")?.src ?? "";
    // Held until the tab closes. It tells a later release's service worker to keep this one's files.
    navigator.locks.request(entry, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
    await navigator.serviceWorker.register("service-worker.js", { updateViaCache: "none" });
  } catch {
    // Plain HTTP and blocked storage allow no service worker. Pages that are loaded need no host either.
    await Promise.allSettled([...pages.values()].map((load) => load()));
  }
}
