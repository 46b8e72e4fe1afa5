/** Encodings drawn as named bit fields. */

import type { Encoding, Field, Span } from "../core";
import { h } from "../ui/dom";
import { abbreviations, fieldBox } from "./field";

export interface BitActions {
  flip(column: number, bit: number): void;
  light(span: Span | undefined): void;
}

export class BitDiagram {
  readonly element: HTMLElement;
  /** Spells out the field that is pointed at, whose own caption may be cut short. */
  readonly readout = h("p.readout");
  private readonly fields: [HTMLElement, Field][] = [];
  /** Each encoding's bits, in the order they are drawn. */
  private readonly bits: HTMLElement[][];

  constructor(
    encodings: Encoding[],
    private readonly actions: BitActions,
  ) {
    this.bits = encodings.map(() => []);
    this.element = h(
      "div.encodings",
      {},
      ...encodings.map((encoding, column) => this.draw(encoding, column)),
      abbreviations(encodings.flatMap(({ words }) => words.flat())),
    );
    this.bits.flat()[0]?.setAttribute("tabindex", "0");
    this.element.addEventListener("keydown", (event) => this.moveFocus(event));
    this.element.addEventListener("focusin", ({ target }) => {
      // The diagram is one tab stop, and the arrow keys move within it.
      for (const bit of this.bits.flat()) bit.tabIndex = bit === target ? 0 : -1;
    });
  }

  /** Lights the fields that encode the text at `position`. */
  lightAt(position: number | undefined): void {
    this.lightWhere(
      ({ span }) => position !== undefined && !!span && span.from <= position && position < span.to,
    );
  }

  private lightWhere(isLit: (field: Field) => boolean): void {
    for (const [element, field] of this.fields) element.classList.toggle("lit", isLit(field));
  }

  private draw({ label, target, note, words }: Encoding, column: number): HTMLElement {
    const drawn = words.map((fields) =>
      h("div.word", {}, ...fields.map((field) => this.drawField(field, column))),
    );
    // A line that has become several instructions has a line for each.
    const remark = note.replaceAll("\n", ", then ") || (words.length === 0 && "not assembled");
    return h(
      "div.encoding",
      { role: "group", "aria-label": `Bits on ${target}`, "data-target": target },
      h("div.label", {}, h("strong", {}, label), label !== target && h("small", {}, target)),
      h("div.words", {}, ...drawn, remark && h("p.note", {}, remark)),
    );
  }

  private drawField(field: Field, column: number): HTMLElement {
    const { name, high, span } = field;
    const bits = [...field.bits].map((digit, index) => {
      const bit = high - index;
      const element = h(
        "button.bit",
        {
          type: "button",
          tabindex: -1,
          "aria-label": `${digit}: flip bit ${bit}, in ${name}`,
          "data-focus": `bit ${column} ${bit}`,
        },
        digit,
      );
      element.addEventListener("click", () => this.actions.flip(column, bit));
      return element;
    });
    this.bits[column]?.push(...bits);

    const element = fieldBox(field, bits);
    const light = (on: boolean): void => {
      this.lightWhere((other) => on && (span ? other.span?.from === span.from : other.name === name));
      this.readout.textContent = on ? element.title : "";
      this.actions.light(on ? span : undefined);
    };
    for (const type of ["pointerenter", "focusin"]) element.addEventListener(type, () => light(true));
    for (const type of ["pointerleave", "focusout"]) element.addEventListener(type, () => light(false));
    this.fields.push([element, field]);
    return element;
  }

  private moveFocus(event: KeyboardEvent): void {
    const rows = this.bits.filter((row) => row.length > 0);
    const row = rows.findIndex((bits) => bits.includes(event.target as HTMLElement));
    const at = rows[row]?.indexOf(event.target as HTMLElement) ?? 0;
    const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
    if (!step) return;
    event.preventDefault();
    const [down = 0, right = 0] = step;
    const bits = rows[row + down];
    bits?.[Math.min(at + right, bits.length - 1)]?.focus();
  }
}
