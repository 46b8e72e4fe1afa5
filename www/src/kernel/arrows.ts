/** The gutter with an arrow for each branch. */

import type { EditorState, Extension } from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";
import type { Arrow, Arrows } from "../checks/checks";
import { goToLine } from "../editor/go-to";
import { h } from "../ui/dom";
import { lineNow, lineThen, shapeField, shapeOf } from "./shape";

class Pieces extends GutterMarker {
  /** For each lane, the classes of what it has on this line. */
  constructor(
    private readonly lanes: string[],
    private readonly title: string,
  ) {
    super();
  }

  override eq({ lanes, title }: Pieces): boolean {
    return title === this.title && lanes.join() === this.lanes.join();
  }

  override toDOM(): HTMLElement {
    const pieces = this.lanes.map((classes, lane) => {
      const piece = h("i", { class: classes });
      piece.style.setProperty("--lane", `${lane}`);
      return classes && piece;
    });
    return h("div", { title: this.title || undefined }, ...pieces);
  }
}

export const arrowGutter: Extension = gutter({
  class: "arrows",
  lineMarker: ({ state }, { from }) => piecesAt(state, from),
  lineMarkerChange: ({ state, startState, selectionSet }) =>
    selectionSet || state.field(shapeField, false) !== startState.field(shapeField, false),
  domEventHandlers: {
    click: (editor, { from }) => {
      const { state } = editor;
      const arrows = shapeOf(state)?.arrows;
      const end = arrows && otherEnd(arrows, lineThen(state, from));
      if (!end) return false;
      goToLine(editor, lineNow(state, end.line));
      editor.focus();
      return true;
    },
  },
});

/** Where a line branches to, or else the last line that branches to it. */
export function otherEnd(
  { lanes, others }: Arrows,
  line: number,
): { line: number; isGoal: boolean } | undefined {
  const here = lanes.flatMap((lane) => arrowOn(lane, line) ?? []);
  const goal = here.find((arrow) => leaves(arrow, line))?.goal ?? crowdedGoal(others, line);
  if (goal !== undefined) return { line: goal, isGoal: true };
  const source = here.find((arrow) => arrow.goal === line)?.sources.at(-1);
  return source === undefined ? undefined : { line: source, isGoal: false };
}

function piecesAt(state: EditorState, position: number): Pieces | null {
  const arrows = shapeOf(state)?.arrows;
  if (!arrows) return null;
  const [line, cursor] = [lineThen(state, position), lineThen(state, state.selection.main.head)];
  const lanes = arrows.lanes.map((lane) => {
    const arrow = arrowOn(lane, line);
    if (!arrow) return "";
    const isBetween = line > arrow.first && line < arrow.last;
    const classes = [
      line === arrow.first ? "starts" : line === arrow.last ? "ends" : "passes",
      isBetween && leaves(arrow, line) && "joins",
      line === arrow.goal && "goal",
      arrow.goal === arrow.first && "back",
      (cursor === arrow.goal || leaves(arrow, cursor)) && "chosen",
    ];
    return classes.filter(Boolean).join(" ");
  });
  const crowded = crowdedGoal(arrows.others, line);
  if (crowded !== undefined) lanes.push(crowded < line ? "stub up" : "stub down");
  const end = otherEnd(arrows, line);
  const title = end ? `${end.isGoal ? "To" : "From"} line ${lineNow(state, end.line) + 1}` : "";
  return lanes.some(Boolean) ? new Pieces(lanes, title) : null;
}

function arrowOn(lane: Arrow[], line: number): Arrow | undefined {
  const arrow = firstFrom(lane, ({ last }) => last >= line);
  return arrow && arrow.first <= line ? arrow : undefined;
}

function leaves({ sources }: Arrow, line: number): boolean {
  return firstFrom(sources, (source) => source >= line) === line;
}

function crowdedGoal(others: Arrows["others"], line: number): number | undefined {
  const [from, to] = firstFrom(others, ([from]) => from >= line) ?? [];
  return from === line ? to : undefined;
}

/** A binary search, for a test that all later items pass as well. */
function firstFrom<Item>(items: Item[], passes: (item: Item) => boolean): Item | undefined {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return items[low];
}
