/** The outline, the arrows and the live registers, as the editor holds them. Their lines count from 0. */

import type { EditorState } from "@codemirror/state";
import type { Section, Shape } from "../checks/checks";
import { dated } from "../editor/dated";
import { count } from "../ui/dom";

export const { set: setShape, field: shapeField } = dated<Shape>();

export interface Live {
  vgprs: number;
  agprs: number;
  sgprs: number;
  /** What a full bar stands for. */
  full: number;
}

export function shapeOf(state: EditorState): Shape | undefined {
  return state.field(shapeField, false)?.value;
}

/** The line that a position was on when the shape was made. */
export function lineThen(state: EditorState, position: number): number {
  const known = state.field(shapeField, false);
  return known ? known.doc.lineAt(known.changes.invertedDesc.mapPos(position, 1)).number - 1 : 0;
}

/** Where such a line is now. */
export function lineNow(state: EditorState, line: number): number {
  const known = state.field(shapeField, false);
  if (!known) return line;
  const { from } = known.doc.line(Math.min(line + 1, known.doc.lines));
  return state.doc.lineAt(known.changes.mapPos(from, 1)).number - 1;
}

export function liveOn({ live }: Shape, line: number): Live | undefined {
  const [vgprs = 0, agprs = 0, sgprs = 0, full = 0] = live.subarray(4 * line, 4 * line + 4);
  return full > 0 ? { vgprs, agprs, sgprs, full } : undefined;
}

export function describeLive({ vgprs, agprs, sgprs }: Live): string {
  return [count(vgprs, "VGPR"), agprs > 0 && count(agprs, "AGPR"), count(sgprs, "SGPR")]
    .filter(Boolean)
    .join(", ");
}

/** The first line of a section with the most live vector registers, and how many they are. */
export function peakOf({ live }: Shape, { first, last }: Section): { line: number; registers: number } {
  let peak = { line: first, registers: 0 };
  for (let line = first; line <= last; line++) {
    const registers = (live[4 * line] ?? 0) + (live[4 * line + 1] ?? 0);
    if (registers > peak.registers) peak = { line, registers };
  }
  return peak;
}

export function titleOf({ name, depth }: Section): string {
  return name || (depth > 0 ? "loop" : "(no name)");
}
