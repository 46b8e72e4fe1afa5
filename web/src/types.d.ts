/** A range of the text, in UTF-16 units from its start. */
export interface Span {
  from: number;
  to: number;
}

export interface Edit extends Span {
  insert: string;
}

export interface Processor {
  name: string;
  family: string;
  /** Its series, code names and products. */
  description: string;
}

/** What the user has chosen. What is left out is detected. */
export interface Settings {
  kind?: "assembly" | "hex";
  source?: string;
  wave?: 32 | 64;
  byteOrder?: "little" | "big";
  /** With none, there is one for each family. */
  columns?: string[];
  literal?: boolean;
  bytes?: boolean;
  offsets?: boolean;
}

/** Everything that a link or a draft holds. */
export interface Snapshot {
  text: string;
  settings: Settings;
  /** The selected line, counted from 1. */
  line: number;
}

/** The rows wanted: `rows` of them, starting `skip` rows into `line`, counted from 0. */
export interface Window {
  line: number;
  skip: number;
  rows: number;
}

export interface View {
  summary: Summary;
  lines: Line[];
  problems: Problem[];
}

export interface Summary {
  kind: "assembly" | "hex";
  source: string;
  wave: 32 | 64;
  byteOrder?: "little" | "big";
  /** Why the text was read as it was. */
  reason: string;
  errors: number;
  warnings: number;
  /** The message of the first error, which may be far from the screen. */
  firstError?: string;
  columns: Column[];
  /** The processor that a new column would show, while there is room for one. */
  nextColumn?: string;
}

export interface Column {
  target: string;
  family: string;
  size: number;
  missing: number;
  sgprs: number;
  vgprs: number;
  agprs: number;
  /** Only where the processor has a choice. */
  wave?: number;
}

export interface Line extends Span {
  tokens: Token[];
  /** Understood, and not code. */
  skipped: boolean;
  /** Whether the rows go under the line, as a macro's do, and not beside it. */
  below: boolean;
  rowCount: number;
  /** Those of its rows that are in the window. */
  rows: Row[];
}

export interface Token extends Span {
  kind: string;
}

export interface Row {
  index: number;
  /** What stands in the source's column, for a row that has no line of its own. */
  source?: string;
  cells: Cell[];
}

export interface Cell {
  status: "encoded" | "respelled" | "adapted" | "missing" | "data" | "error" | "empty";
  offset?: string;
  format: string;
  /** Runs of hex digits: the same as in the source's encoding, different, the same, and so on. */
  digits: string[];
  /** The instruction that hex decodes to, in such runs. */
  decoded: string[];
  note: string;
  warning: boolean;
  /** The whole story, for a tooltip. */
  detail: string;
}

export interface Problem extends Span {
  severity: "error" | "warning" | "info";
  message: string;
  help?: string;
  fix?: { label: string; edit: Edit };
}

export interface Inspection {
  title: string;
  entry?: Brief;
  encodings: Encoding[];
  sentences: string[];
  operands: PackedOperand[];
}

export interface Encoding {
  label: string;
  target: string;
  /** How the instruction reads there if that differs, or why it is not there. */
  note: string;
  /** Each dword's fields, from its highest bit down. */
  words: Field[][];
}

export interface Field {
  name: string;
  value: string;
  role: string;
  /** Highest first. */
  bits: string;
  /** The place of the first of `bits` in the whole instruction. */
  high: number;
  /** The text that this field encodes. */
  span?: Span;
}

export interface PackedOperand {
  title: string;
  parts: [name: string, value: string][];
  /** For each lane, the lane that it reads, if any. */
  lanes: (number | null)[];
}

export interface Completions extends Span {
  options: { label: string; detail: string }[];
}

export interface Help extends Span {
  title: string;
  entry?: Brief;
  text: string;
}

export type ExportFormat = "dwords" | "bytes" | "c" | "assembly" | "binary" | "markdown";
