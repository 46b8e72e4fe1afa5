import { route } from "./page";

/** Ways to another page that need no link. */
export function addShortcuts(): void {
  // The reference handles the key itself, and focuses its search field when it opens.
  addEventListener("keydown", (event) => {
    const isTyping =
      event.target instanceof Element && event.target.closest("input, textarea, select, .cm-editor");
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented);
    if (event.key !== "/" || !isPlain || isTyping || route()?.segments[0] === "reference") return;
    event.preventDefault();
    location.hash = "/reference";
  });

  // A dropped file opens in the playground, whichever page it lands on.
  const showPlayground = ({ dataTransfer }: DragEvent): void => {
    if (route() && dataTransfer?.files.length) location.hash = "/";
  };
  addEventListener("drop", showPlayground, { capture: true });
}
