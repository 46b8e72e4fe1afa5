import { h } from "../ui/dom";
import { resize, setClass, setText } from "./parts";

const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** `exec` as a strip of lanes, in which one is chosen. */
export class Lanes {
  private readonly strip = h("div.strip", {
    role: "slider",
    tabindex: 0,
    "aria-label": "Lane",
    "aria-valuemin": 0,
  });
  private readonly tally = h("small");
  readonly element = h("div.exec", {}, h("code", {}, "exec"), this.strip, this.tally);
  private chosen = 0;

  constructor(choose: (lane: number) => void) {
    const { strip } = this;
    const set = (lane: number): void => {
      this.chosen = Math.max(0, Math.min(lane, strip.childElementCount - 1));
      choose(this.chosen);
    };
    const point = ({ clientX, buttons }: PointerEvent): void => {
      if (buttons !== 1) return;
      const { left, width } = strip.getBoundingClientRect();
      set(Math.floor(((clientX - left) / width) * strip.childElementCount));
    };
    strip.addEventListener("pointerdown", point);
    strip.addEventListener("pointermove", point);
    strip.addEventListener("keydown", (event) => {
      const move = MOVES[event.key];
      if (!move) return;
      event.preventDefault();
      set(this.chosen + move);
    });
  }

  show(active: boolean[], chosen: number): void {
    const { strip } = this;
    this.chosen = chosen;
    resize(strip, active.length, (lane) => h("i", { title: `Lane ${lane}` }));
    active.forEach((isActive, lane) => {
      setClass(
        strip.children[lane] as Element,
        `${isActive ? "active" : ""}${lane === chosen ? " chosen" : ""}`,
      );
    });
    const tally = `${active.filter(Boolean).length} of ${active.length} active`;
    setText(this.tally, tally);
    strip.ariaValueMax = `${active.length - 1}`;
    strip.ariaValueNow = `${chosen}`;
    strip.ariaValueText = `${chosen}, ${active[chosen] ? "active" : "inactive"}; ${tally}`;
  }
}
