import { fill, h, prose } from "../ui/dom";
import { messageOf } from "../ui/notices";
import type { Row } from "./emulator";
import { resize, sentence, setClass, setText } from "./parts";

const SHORT_NAME = 8;

/** The scalar registers, each in a field. */
export class Scalars {
  private readonly list = h("div.scalars", { role: "group", "aria-label": "Scalar registers" });
  private readonly problem = h("p.refusal", { role: "alert" });
  readonly element = h("div", {}, this.list, this.problem);
  private rows: Row[] = [];

  /** Without `edit` the fields cannot be changed. */
  constructor(private readonly edit?: (row: Row, text: string) => Promise<void>) {}

  show(rows: Row[]): void {
    this.rows = rows;
    resize(this.list, rows.length, (index) => this.field(index));
    rows.forEach((row, index) => {
      const label = this.list.children[index] as HTMLElement;
      const [field, digits] = [label.lastElementChild as HTMLInputElement, row.cells];
      // These have no room for their types, which tell hex from decimal in a table.
      const text = digits && row.typeName === "b32" ? `0x${digits}` : digits;
      setText(label.firstElementChild as Element, `${row.isApproximate ? "≈ " : ""}${row.name}`);
      setClass(
        label,
        `${row.changed === "1" ? "changed" : ""}${row.name.length > SHORT_NAME ? " wide" : ""}`,
      );
      label.title = [`${row.typeName} ${text}`, row.remark].filter(Boolean).join(". ");
      // What someone is typing stays, unless the value under it has changed.
      if (field.defaultValue !== text) field.value = field.defaultValue = text;
    });
  }

  /** Scrolls only the list. */
  revealChange(): void {
    const { list } = this;
    const changed = list.querySelector<HTMLElement>(".changed");
    if (!changed) return;
    const least = changed.offsetTop + changed.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), changed.offsetTop);
  }

  private field(index: number): HTMLElement {
    const field = h("input", { placeholder: "–", readonly: !this.edit, spellcheck: "false" });
    const settle = (): void => {
      field.value = field.defaultValue;
      field.ariaInvalid = null;
      fill(this.problem);
    };
    field.addEventListener("change", async () => {
      const row = this.rows[index];
      try {
        if (row) await this.edit?.(row, field.value);
        settle();
      } catch (error) {
        field.ariaInvalid = "true";
        fill(this.problem, ...prose(`${row?.name}: ${sentence(messageOf(error))}`));
      }
    });
    field.addEventListener("keydown", ({ key }) => key === "Escape" && settle());
    return h("label", {}, h("b"), field);
  }
}
