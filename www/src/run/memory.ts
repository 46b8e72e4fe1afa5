import { button, count, grouped, h } from "../ui/dom";
import type { Area, Format, Look, Part, Picture, Scene } from "./emulator";
import { FORMATS, setOptions, setText, switcher } from "./parts";
import { Values } from "./values";

const CELLS_IN_ROW = 8;
/** A picture's width, in pixels, where the grid gives none. */
const USUAL_WIDTH = 64;
/** A small picture is enlarged to about this many pixels of the screen. */
const SHOWN_WIDTH = 512;

export interface MemoryListener {
  looked(): void;
  edit?(part: Part, cell: number, text: string): Promise<void>;
}

/** One buffer or the LDS, as values or as a picture. */
export class Memory {
  private readonly chooser = h("select", { "aria-label": "Buffer" });
  private readonly offset = h("input", { type: "number", min: 0, step: 4, value: 0 });
  private readonly width = h("input", { type: "number", min: 1, max: 4096, value: USUAL_WIDTH });
  private readonly widthLabel = h("label", {}, "Width", this.width);
  private readonly formats = switcher("Format of memory", FORMATS, (format) => this.change({ format }));
  private readonly pictured = h("input", { type: "checkbox" });
  private readonly canvas = h("canvas", { role: "img" });
  private readonly legend = h("small");
  /** Stands in for an LDS that nothing has written, which is so for most programs. */
  private readonly unused = h(
    "p.unused",
    {},
    "It holds only zeros. ",
    button("Show it", () => {
      this.showsUnused = true;
      this.chooser.focus();
      this.listener.looked();
    }),
  );
  private showsUnused = false;
  private readonly values: Values;
  readonly element: HTMLElement;
  private areas: Area[] = [];
  private painted = new Uint32Array();
  private area = 0;
  private format: Format = "auto";

  constructor(private readonly listener: MemoryListener) {
    const { edit, looked } = listener;
    this.values = new Values("Memory", "Byte", {
      scrolled: looked,
      edit:
        edit &&
        ((_row, index, column, text) => edit(this.look().memory, index * CELLS_IN_ROW + column, text)),
    });
    this.chooser.addEventListener("change", () => {
      this.choose(this.chooser.selectedIndex);
      looked();
    });
    for (const input of [this.offset, this.width, this.pictured]) {
      input.addEventListener("input", () => this.change({}));
    }
    const controls = [
      this.chooser,
      h("label", {}, "From byte", this.offset),
      h("label", {}, this.pictured, "Picture"),
    ];
    this.element = h(
      "section.memory",
      {},
      h("header", {}, h("h2", {}, "Memory"), ...controls, this.widthLabel, this.formats.element),
      this.unused,
      this.values.element,
      this.canvas,
      this.legend,
    );
  }

  look(): Pick<Look, "memory" | "memoryRows"> {
    const { area, format } = this;
    const isPicture = this.pictured.checked;
    const [offset, width] = [whole(this.offset), isPicture ? whole(this.width) : CELLS_IN_ROW];
    return {
      memory: { area, offset, format, width },
      memoryRows: isPicture ? undefined : this.values.viewport.window,
    };
  }

  show({ areas, memory, picture }: Scene): void {
    this.element.hidden = areas.length === 0;
    const outline = (all: Area[]): string => all.map((one) => [one.name, one.size, one.pictureWidth]).join();
    const isNew = outline(areas) !== outline(this.areas);
    this.areas = areas;
    if (isNew) {
      // Results usually come last among the buffers, and the LDS comes after those.
      const flat = areas.findIndex(({ pictureWidth }) => pictureWidth);
      this.choose(
        flat < 0
          ? Math.max(
              0,
              areas.findLastIndex(({ isBuffer }) => isBuffer),
            )
          : flat,
      );
      this.listener.looked();
      return;
    }
    this.unused.hidden = !memory || this.showsUnused || Boolean(areas[this.area]?.isUsed);
    this.values.element.hidden = !memory || !this.unused.hidden;
    this.canvas.hidden = this.widthLabel.hidden = !picture;
    const [size, offset] = [areas[this.area]?.size ?? 0, whole(this.offset)];
    const end = memory?.end ?? size;
    const cut = end < size ? `The table ends at byte ${grouped(end)}. Start later to see the rest.` : "";
    setText(this.legend, offset >= size ? `It has only ${count(size, "byte")}.` : (picture?.legend ?? cut));
    if (memory && this.unused.hidden) this.values.show(memory.table);
    if (picture) this.paint(picture);
  }

  private choose(area: number): void {
    const labels = this.areas.map(({ name, size }) => `${name} · ${grouped(size)} B`);
    setOptions(this.chooser, labels, area);
    const width = this.areas[area]?.pictureWidth;
    this.area = area;
    this.painted = new Uint32Array();
    this.offset.value = "0";
    this.width.value = `${width ?? USUAL_WIDTH}`;
    this.pictured.checked = width !== undefined;
    this.values.reset(true);
  }

  private change({ format }: { format?: Format }): void {
    this.format = format ?? this.format;
    this.values.reset(format === undefined);
    this.listener.looked();
  }

  private paint({ width, pixels }: Picture): void {
    const { canvas, painted } = this;
    const [height, words] = [pixels.length / 4 / width, new Uint32Array(pixels.slice().buffer)];
    // Most steps leave it as it is.
    const isSame = words.length > 0 && width === canvas.width && words.length === painted.length;
    if (isSame && words.every((word, at) => word === painted[at])) return;
    this.painted = words;
    Object.assign(canvas, { width, height });
    canvas.ariaLabel = `${this.areas[this.area]?.name} as a picture of ${width} by ${height} pixels`;
    canvas.style.width = `${width * Math.max(1, Math.floor(SHOWN_WIDTH / Math.max(width, height / 2)))}px`;
    if (height > 0)
      canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels), width), 0, 0);
  }
}

/** A field's number, as the emulator's module can take it. */
function whole(field: HTMLInputElement): number {
  return Math.min(Math.max(Math.trunc(field.valueAsNumber) || 0, 0), 2 ** 31);
}
