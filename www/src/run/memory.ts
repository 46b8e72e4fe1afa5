import { button, count, grouped, h } from "../ui/dom";
import { Canvas } from "./canvas";
import type { Area, Format, Look, Part, Picture, Scene } from "./emulator";
import { FORMATS, setOptions, setText, switcher } from "./parts";
import { Values } from "./values";

const CELLS_IN_ROW = 8;
/** A picture's width, in pixels, where the grid gives none. */
const USUAL_WIDTH = 64;

export interface MemoryListener {
  looked(): void;
  picture(part: Part): Promise<Picture | undefined>;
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
  readonly canvas = new Canvas(() => this.listener.picture(this.look().memory));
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
      this.canvas.element,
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

  show({ areas, memory }: Scene): void {
    this.element.hidden = areas.length === 0;
    const outline = (all: Area[]): string => all.map((one) => [one.name, one.size, one.pictureWidth]).join();
    const isNew = outline(areas) !== outline(this.areas);
    this.areas = areas;
    if (isNew) {
      // Results usually come last among the buffers, and the LDS comes after those.
      const flat = areas.findIndex(({ pictureWidth }) => pictureWidth);
      const last = areas.findLastIndex(({ isBuffer }) => isBuffer);
      this.choose(flat < 0 ? Math.max(0, last) : flat);
      this.listener.looked();
      return;
    }
    this.unused.hidden = !memory || this.showsUnused || Boolean(areas[this.area]?.isUsed);
    this.values.element.hidden = !memory || !this.unused.hidden;
    this.canvas.element.hidden = this.widthLabel.hidden = !this.pictured.checked;
    const [size, offset] = [areas[this.area]?.size ?? 0, whole(this.offset)];
    const end = memory?.end ?? size;
    const cut = end < size ? `The table ends at byte ${grouped(end)}. Start later to see the rest.` : "";
    setText(this.legend, offset >= size ? `It has only ${count(size, "byte")}.` : cut);
    if (memory && this.unused.hidden) this.values.show(memory.table);
    if (this.pictured.checked) this.canvas.refreshSoon();
  }

  private choose(area: number): void {
    const labels = this.areas.map(({ name, size }) => `${name} · ${grouped(size)} B`);
    setOptions(this.chooser, labels, area);
    const width = this.areas[area]?.pictureWidth;
    this.area = area;
    this.offset.value = "0";
    this.width.value = `${width ?? USUAL_WIDTH}`;
    this.pictured.checked = width !== undefined;
    this.canvas.element.hidden = width === undefined;
    this.values.reset(true);
  }

  private change({ format }: { format?: Format }): void {
    this.format = format ?? this.format;
    this.values.reset(format === undefined);
    this.listener.looked();
  }
}

/** A field's number, as the emulator's module can take it. */
function whole(field: HTMLInputElement): number {
  return Math.min(Math.max(Math.trunc(field.valueAsNumber) || 0, 0), 2 ** 31);
}
