import { h } from "./dom";

const LEAST = 10;
const MOST = 80;
const KEY_STEP = 2;

export interface Split {
  label: string;
  /** The handle's own direction. A vertical one sizes the pane to its left, a horizontal one that below it. */
  orientation: "vertical" | "horizontal";
  container: HTMLElement;
  /** The pane's share of the container, in percent. */
  size: number;
  resize(size: number): void;
}

/** A handle between two panes, moved by pointer or arrow keys. */
export function splitter({ label, orientation, container, size, resize }: Split): HTMLElement {
  const handle = h(`div.splitter.${orientation}`, {
    role: "separator",
    tabindex: 0,
    "aria-label": label,
    "aria-orientation": orientation,
    "aria-valuemin": LEAST,
    "aria-valuemax": MOST,
    "aria-valuenow": Math.round(size),
  });
  const set = (wanted: number): void => {
    size = Math.min(MOST, Math.max(LEAST, wanted));
    handle.ariaValueNow = `${Math.round(size)}`;
    resize(size);
  };

  handle.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  });
  handle.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const { left, bottom, width, height } = container.getBoundingClientRect();
    set(100 * (orientation === "vertical" ? (clientX - left) / width : (bottom - clientY) / height));
  });
  handle.addEventListener("keydown", (event) => {
    const direction = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    set(size + direction * KEY_STEP);
  });
  return handle;
}
