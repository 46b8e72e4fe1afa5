/** The gutter with a bar of the live vector registers. */

import type { Extension } from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";
import { h } from "../ui/dom";
import { describeLive, type Live, lineThen, liveOn, shapeField, shapeOf } from "./shape";

class Bar extends GutterMarker {
  constructor(private readonly live: Live) {
    super();
  }

  override eq({ live }: Bar): boolean {
    return JSON.stringify(live) === JSON.stringify(this.live);
  }

  override toDOM(): HTMLElement {
    const { live } = this;
    const bar = h("div", { title: `Live: ${describeLive(live)}` }, `${live.vgprs + live.agprs}`);
    for (const file of ["vgprs", "agprs"] as const) {
      bar.style.setProperty(`--${file}`, `${(100 * live[file]) / live.full}%`);
    }
    return bar;
  }
}

export const liveGutter: Extension = gutter({
  class: "live",
  lineMarker: ({ state }, { from }) => {
    const shape = shapeOf(state);
    const live = shape && liveOn(shape, lineThen(state, from));
    return live ? new Bar(live) : null;
  },
  lineMarkerChange: ({ state, startState }) =>
    state.field(shapeField, false) !== startState.field(shapeField, false),
});
