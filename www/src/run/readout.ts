/** What a machine holds between two steps: its next instruction, its registers and its memory. */

import { fill, h } from "../ui/dom";
import type { Format, Look, Part, Row, Scene } from "./emulator";
import { Footprint } from "./footprint";
import { Lanes } from "./lanes";
import { Memory, type MemoryListener } from "./memory";
import { FORMATS, setText, switcher } from "./parts";
import { drawPseudocode } from "./pseudocode";
import { Scalars } from "./scalars";
import { Values } from "./values";

/** Up to so many all fit on the screen, and need not be measured. */
const MANY_SCALARS = 12;

export interface Edits {
  register(row: Row, lane: number, text: string): Promise<void>;
  memory(part: Part, cell: number, text: string): Promise<void>;
}

export class Readout {
  private readonly instruction = h("code");
  private readonly inLane = h("small");
  private readonly pseudocode = h("div.pseudocode", {
    role: "group",
    "aria-label": "Pseudocode",
    tabindex: 0,
  });
  private readonly lanes = new Lanes((lane) => this.turnTo(lane));
  private readonly footprint = new Footprint((lane) => this.turnTo(lane));
  private readonly scalars: Scalars;
  private readonly vectors: Values;
  private readonly exports: Values;
  private readonly exported: HTMLElement;
  readonly memory: Memory;
  readonly element: HTMLElement;
  private lane = 0;
  private format: Format = "auto";
  private readonly ownFormats = new Map<string, Format>();

  /** `looked` hears that `look` has changed. Without `edits`, nothing can be edited. */
  constructor(
    private readonly looked: () => void,
    picture: MemoryListener["picture"],
    edits?: Edits,
  ) {
    const chooseColumn = (lane: number): void => this.choose(lane);
    this.scalars = new Scalars(edits && ((row, text) => edits.register(row, 0, text)));
    this.vectors = new Values("Vector registers", "Lane", {
      scrolled: looked,
      chooseColumn,
      pressHead: (row) => this.nextFormat(row),
      edit: edits && ((row, _index, lane, text) => edits.register(row, lane, text)),
    });
    this.exports = new Values("Exports", "Lane", { scrolled: looked, chooseColumn });
    this.memory = new Memory({ looked, picture, edit: edits?.memory });
    const formats = switcher("Format of registers", FORMATS, (format) => {
      this.format = format;
      this.reset();
      looked();
    });
    this.exported = h("section", {}, h("header", {}, h("h2", {}, "Exports")), this.exports.element);
    this.element = h(
      "div.readout",
      {},
      h(
        "section.next",
        {},
        this.lanes.element,
        h("header", {}, this.instruction, this.inLane),
        this.pseudocode,
      ),
      h(
        "section.registers",
        {},
        h("header", {}, h("h2", {}, "Registers"), formats.element),
        this.vectors.element,
        this.scalars.element,
      ),
      this.footprint.element,
      this.exported,
      this.memory.element,
    );
  }

  /** `follows` is for a scene that goes to `revealChanges`. */
  look(follows = false): Look {
    const formats = { all: this.format, own: [...this.ownFormats] };
    return {
      lane: this.lane,
      formats,
      follows,
      vectors: this.vectors.viewport.window,
      exports: this.exports.viewport.window,
      ...this.memory.look(),
    };
  }

  /** Forgets the formats and widths that suited other values. */
  reset(): void {
    this.ownFormats.clear();
    this.vectors.reset(false);
    this.exports.reset(false);
  }

  show(scene: Scene): void {
    const { next, active, scalars, vectors, exports } = scene;
    this.lane = Math.min(this.lane, active.length - 1);
    const { lane } = this;
    this.lanes.show(active, lane);
    this.element.classList.toggle("ended", !next);
    setText(this.instruction, next?.text ?? "");
    const inLane = active[lane] ? `in lane ${lane}` : `in lane ${lane}, which is inactive`;
    setText(this.inLane, next ? inLane : "This wave has ended.");
    if (next) drawPseudocode(this.pseudocode, next);
    else fill(this.pseudocode);
    this.scalars.show(scalars);
    this.vectors.element.hidden = vectors.count === 0;
    this.vectors.show(vectors, lane);
    this.footprint.show(scene.touched, lane);
    this.exported.hidden = exports.count === 0;
    if (exports.count > 0) this.exports.show(exports, lane);
    this.memory.show(scene);
  }

  /** Brings the registers that a step has changed into sight, or the lane that has failed. */
  revealChanges({ vectors, scalars, faultLane }: Scene): void {
    if (faultLane !== undefined) this.turnTo(faultLane);
    if (vectors.lit !== undefined) this.vectors.viewport.centre(vectors.lit);
    if (scalars.length > MANY_SCALARS) this.scalars.revealChange();
  }

  private turnTo(lane: number): void {
    this.vectors.viewport.revealColumn(lane);
    this.choose(lane);
  }

  private choose(lane: number): void {
    if (lane === this.lane) return;
    this.lane = lane;
    this.looked();
  }

  private nextFormat({ name }: Row): void {
    const [register = name] = name.split(":");
    const at = FORMATS.findIndex(([, format]) => format === (this.ownFormats.get(register) ?? this.format));
    this.ownFormats.set(register, FORMATS[(at + 1) % FORMATS.length]?.[1] ?? "auto");
    this.vectors.reset(false);
    this.looked();
  }
}
