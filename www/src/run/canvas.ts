import { h } from "../ui/dom";
import type { Picture } from "./emulator";
import { setText } from "./parts";

/** A picture is slow to make, so it waits until the steps have rested this long. */
const DELAY_MS = 100;
/** A small picture is enlarged to about this many pixels of the screen. */
const SHOWN_WIDTH = 512;

/** Memory as a picture. */
export class Canvas {
  private readonly canvas = h("canvas", {
    role: "img",
    width: 0,
    height: 0,
    "aria-label": "Memory as a picture",
  });
  private readonly legend = h("small");
  readonly element = h("div", { hidden: true }, this.canvas, this.legend);
  private painted = new Uint32Array();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly fetch: () => Promise<Picture | undefined>) {}

  refreshSoon(): void {
    clearTimeout(this.timer);
    // Whoever made the emulator hears of its failures.
    this.timer = setTimeout(() => this.refresh().catch(() => {}), DELAY_MS);
  }

  async refresh(): Promise<void> {
    clearTimeout(this.timer);
    const picture = this.element.hidden ? undefined : await this.fetch();
    if (picture) this.paint(picture);
  }

  private paint({ width, pixels, legend }: Picture): void {
    const { canvas, painted } = this;
    const [height, words] = [pixels.length / 4 / width, new Uint32Array(pixels.slice().buffer)];
    setText(this.legend, legend);
    // Most steps leave it as it is.
    const isAlike = width === canvas.width && words.length === painted.length;
    if (isAlike && words.every((word, at) => word === painted[at])) return;
    this.painted = words;
    Object.assign(canvas, { width, height });
    canvas.ariaLabel = `Memory as a picture of ${width} by ${height} pixels`;
    canvas.style.width = `${width * Math.max(1, Math.floor(SHOWN_WIDTH / Math.max(width, height / 2)))}px`;
    if (height === 0) return;
    canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(words.buffer), width), 0, 0);
  }
}
