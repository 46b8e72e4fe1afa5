/** One line of a page of the reference. Lines of one kind that follow each other make one block. */
export interface PageLine {
  kind:
    | "title"
    | "lead"
    | "heading"
    | "text"
    | "warning"
    | "item"
    | "code"
    | "fact"
    | "head"
    | "row"
    | "link"
    | "tab"
    | "hit"
    | "count"
    | "syntax"
    | "bits"
    | "opcode";
  cells: string[];
}

export interface DifferencesPage {
  /** The processors, by their own names. */
  from: string;
  to: string;
  lines: PageLine[];
}

/** A page of the reference in one sentence. */
export interface Brief {
  summary: string;
  /** What follows `#/reference/` in its route. */
  path: string;
}
