import type { Column, Processor, Settings, Summary } from "../core";
import { button, count, grouped, h, refill } from "../ui/dom";
import { option, picker, processorOptions } from "../ui/picker";

export interface HeadActions {
  configure(change: Settings): void;
  editAsAssembly(column: number): void;
}

const detect = (): HTMLElement => option("", "Detect");

/** The heads of the source and of each column. */
export class Heads {
  /** What the pickers and buttons were drawn for. They are slow to lay out, and typing seldom changes them. */
  private drawn = "";

  constructor(
    private readonly element: HTMLElement,
    private readonly actions: HeadActions,
  ) {}

  show(summary: Summary, settings: Settings, processors: Processor[]): void {
    const { element, actions } = this;
    const { kind, source, wave, byteOrder, reason, columns } = summary;
    const targets = columns.map(({ target }) => target);
    const content = JSON.stringify([kind, source, wave, byteOrder, targets, settings]);
    if (content !== this.drawn) {
      this.drawn = content;
      const heads = columns.map((column, index) => columnHead(column, index, summary, processors, actions));
      refill(element, sourceHead(summary, settings, processors, actions), ...heads);
    }
    element.querySelector(".why")?.setAttribute("title", reason);
    const places = element.querySelectorAll<HTMLElement>(".column .facts");
    columns.forEach((column, index) => {
      const [place, text] = [places[index], totals(column, kind === "hex")];
      if (place && place.title !== text) Object.assign(place, { title: text, textContent: text });
    });
  }
}

function totals(column: Column, isHex: boolean): string {
  const facts = [
    `${grouped(column.size)} B`,
    column.missing > 0 && (isHex ? `${column.missing} unknown` : `${count(column.missing, "line")} missing`),
    column.faulty > 0 && `${count(column.faulty, "faulty line")} left out`,
    column.wave && `wave${column.wave}`,
    count(column.sgprs, "SGPR"),
    count(column.vgprs, "VGPR"),
    column.agprs > 0 && count(column.agprs, "AGPR"),
  ];
  // A narrow head breaks its lines between the facts.
  return facts.flatMap((fact) => (fact ? fact.replaceAll(" ", "\u00a0") : [])).join(" · ");
}

function sourceHead(
  summary: Summary,
  settings: Settings,
  processors: Processor[],
  { configure }: HeadActions,
): HTMLElement {
  const isStrict = settings.input === "asm" && summary.kind !== "hex";
  const kind = picker(
    "Kind of input",
    isStrict ? "LLVM assembly" : summary.kind === "hex" ? "Hex" : "Assembly",
    [
      detect(),
      option("assembly", "Assembly, or a tool's listing"),
      option("asm", "LLVM assembly only"),
      option("hex", "Hex"),
    ],
    isStrict ? "asm" : settings.kind,
    // With the kind as well, a release that ignores `input` still reads the link as assembly.
    (value) =>
      configure(
        value === "asm"
          ? { kind: "assembly", input: "asm" }
          : { kind: value as Settings["kind"], input: undefined },
      ),
  );
  const source = picker(
    "Processor of the source",
    summary.source,
    [detect(), ...processorOptions(processors)],
    settings.source,
    (source) => configure({ source }),
  );
  const wave = picker(
    "Wave size",
    settings.wave && settings.wave !== summary.wave
      ? `wave${settings.wave} where available`
      : `wave${summary.wave}`,
    [detect(), option("32", "wave32"), option("64", "wave64")],
    settings.wave?.toString(),
    (wave) => configure({ wave: wave ? (Number(wave) as Settings["wave"]) : undefined }),
  );
  const byteOrder =
    summary.byteOrder &&
    picker(
      "Byte order",
      summary.byteOrder === "little" ? "bytes in memory order" : "dwords as numbers",
      [
        detect(),
        option("big", "Dwords as numbers: the highest byte first"),
        option("little", "Bytes in memory order: the lowest byte first"),
      ],
      settings.byteOrder,
      (byteOrder) => configure({ byteOrder: byteOrder as Settings["byteOrder"] }),
    );
  const more = summary.moreFamilies.map(({ name, columns }) =>
    button(`+ ${name}`, () => configure({ columns }), {
      title: `Show a column for ${name}`,
      "data-focus": "more",
    }),
  );
  return h(
    "div.head.source",
    {},
    h(
      "div.title",
      {},
      h("strong", {}, kind),
      h("small", {}, "written for"),
      source,
      h("small.why", {}, settings.source ? "chosen" : "detected"),
    ),
    h("div.facts", {}, wave, byteOrder, more.length > 0 && h("span.more", {}, ...more)),
  );
}

function columnHead(
  column: Column,
  index: number,
  summary: Summary,
  processors: Processor[],
  { configure, editAsAssembly }: HeadActions,
): HTMLElement {
  const targets = summary.columns.map(({ target }) => target);
  const { nextColumn } = summary;
  const isHex = summary.kind === "hex";
  const tool = (sign: string, label: string, columns: string[]): HTMLElement =>
    button(sign, () => configure({ columns }), {
      class: "tool",
      "aria-label": label,
      title: label,
      "data-focus": label,
    });
  return h(
    "div.head.column",
    { "data-target": column.target },
    h(
      "div.title",
      {},
      h("strong", {}, column.family),
      picker(
        `Processor of column ${index + 1}`,
        column.target,
        processorOptions(processors),
        column.target,
        (target) => configure({ columns: targets.with(index, target ?? column.target) }),
      ),
      column.target === summary.source && h("small", {}, "source"),
      isHex &&
        button("Edit", () => editAsAssembly(index), {
          class: "edit",
          title: "Edit as assembly",
          "aria-label": `Edit ${column.target} as assembly`,
        }),
      h(
        "span.tools",
        {},
        targets.length > 1 && tool("×", `Remove column ${index + 1}`, targets.toSpliced(index, 1)),
        index === targets.length - 1 && nextColumn && tool("+", "Add a column", [...targets, nextColumn]),
      ),
    ),
    h("div.facts"),
  );
}
