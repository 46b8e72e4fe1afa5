/** The keyboard in a search: `/` to the field, arrows through the results, Enter to the first. */

export function searchKeys(
  field: HTMLInputElement,
  results: HTMLElement,
  refresh: () => Promise<void>,
  signal: AbortSignal,
): void {
  const hits = (): HTMLElement[] => [...results.querySelectorAll<HTMLElement>(".hits div a")];
  const press = (event: KeyboardEvent): void => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const stops = [field, ...hits()];
    const at = stops.indexOf(target as HTMLElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step && at >= 0) stops[at + step]?.focus();
    else if ((key === "/" && target !== field) || (key === "Escape" && at > 0)) {
      field.focus();
      field.select();
    }
    // The results may still be those of the keystroke before.
    else if (key === "Enter" && target === field) void refresh().then(() => hits()[0]?.click());
    else return;
    event.preventDefault();
  };
  addEventListener("keydown", press, { signal });
}
