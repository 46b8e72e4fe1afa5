import type { ExportFormat, ObjectFormat } from "../core";
import type { Playground } from "../playground";
import { copy } from "../ui/clipboard";
import { button, count, h } from "../ui/dom";
import { choice, menu } from "../ui/menu";
import { attempt, confirm, warn } from "../ui/notices";
import { save } from "../ui/save";

type Format = [format: ExportFormat, label: string, extension: string];

const COLUMN_FORMATS: Format[] = [
  ["dwords", "Dwords", "hex"],
  ["bytes", "Bytes", "txt"],
  ["c", "C array", "c"],
  ["assembly", "Assembly", "s"],
  ["binary", "Binary", "bin"],
];
const MARKDOWN: Format = ["markdown", "Markdown", "md"];
const OBJECT_FORMATS: [format: ObjectFormat, label: string, extension: string][] = [
  ["obj", "Relocatable", "o"],
  ["hsaco", "Loadable", "hsaco"],
];

export function exportMenu(playground: Playground): HTMLElement {
  return menu("Export", (close) => {
    const { summary, engine } = playground;
    if (!summary) return [h("p", {}, "There is nothing to export yet.")];
    const targets = summary.columns.map(({ target }) => target);
    let column = Math.max(0, targets.indexOf(summary.source));

    const entry = ([format, label, extension]: Format): HTMLElement => {
      const isWhole = format === "markdown";
      const data = async (isFile: boolean): Promise<Uint8Array<ArrayBuffer>> =>
        (await engine.call("export", column, format, isFile)) as Uint8Array<ArrayBuffer>;
      const toClipboard = async (): Promise<void> => {
        await copy(data(false).then((bytes) => new TextDecoder().decode(bytes)));
        confirm("Copied.");
      };
      const toFile = async (): Promise<void> => {
        // A binary's name is all that says what it is for.
        const wave = summary.columns[column]?.wave;
        const name = isWhole ? "comparison" : `${targets[column]}${wave ? `-wave${wave}` : ""}`;
        save(await data(true), `${name}.${extension}`);
      };
      const action = (verb: string, deliver: () => Promise<void>): HTMLElement => {
        const run = async (): Promise<void> => {
          close();
          await deliver();
          const lacking =
            summary.errors + (summary.kind === "hex" ? 0 : (summary.columns[column]?.missing ?? 0));
          if (isWhole || lacking === 0) return;
          warn(
            `The export is incomplete: ${count(lacking, "line")} could not be encoded on ${targets[column]}.`,
          );
        };
        return button(verb, () => void attempt("Nothing was exported", run), {
          "aria-label": `${verb} ${label}`,
        });
      };
      return h(
        "div.export",
        {},
        h("span.name", {}, label),
        format !== "binary" && action("Copy", toClipboard),
        action("Save", toFile),
      );
    };

    const options = targets.map((target, index): [string, number] => [target, index]);
    const choose = (chosen: number): void => {
      column = chosen;
    };
    return [
      choice("One column", options, column, choose),
      ...COLUMN_FORMATS.map(entry),
      ...(summary.kind === "hex" ? [] : objectEntries(playground, summary.source, close)),
      h("h2", {}, "The whole comparison"),
      entry(MARKDOWN),
    ];
  });
}

/** Only for the source's processor, since descriptors and metadata are not carried to others. */
function objectEntries({ engine }: Playground, target: string, close: () => void): HTMLElement[] {
  const entries = OBJECT_FORMATS.map(([format, label, extension]) => {
    const run = async (): Promise<void> => {
      close();
      const { bytes, warnings } = await engine.call("saveObject", format);
      save(bytes as Uint8Array<ArrayBuffer>, `${target}.${extension}`);
      const more = warnings.length > 1 ? ` There are ${count(warnings.length, "warning")} in all.` : "";
      if (warnings.length > 0) warn(`Saved, with a warning on ${warnings[0]}.${more}`);
    };
    return h(
      "div.export",
      {},
      h("span.name", {}, `${label} `, h("small", {}, `.${extension}`)),
      button("Save", () => void attempt("Nothing was exported", run), { "aria-label": `Save ${label}` }),
    );
  });
  return [h("h2", {}, `A code object for ${target}`), ...entries];
}
