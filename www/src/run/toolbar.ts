import { button, count, grouped, h } from "../ui/dom";
import type { Scene } from "./emulator";
import { setClass, setOptions, setText } from "./parts";

export interface Commands {
  /** Stops a run that is under way. */
  run(): void;
  step(): void;
  back(): void;
  restart(): void;
  breakpoint(): void;
  watch(wave: number): void;
  showNotes(): void;
}

type Keyed = Exclude<keyof Commands, "watch" | "showNotes">;

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);
const MOD = IS_MAC ? "Meta" : "Control";

/** As `aria-keyshortcuts` has them. */
const KEYS: Record<Keyed, string> = {
  run: `${MOD}+Enter`,
  step: "F10",
  back: "F7",
  restart: `${MOD}+Shift+Enter`,
  breakpoint: "F9",
};

/** The command that a key stands for. */
export function commandOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): Keyed | undefined {
  const held = [ctrlKey && "Control", metaKey && "Meta", altKey && "Alt", shiftKey && "Shift"];
  const pressed = [...held, key].filter(Boolean).join("+");
  return (Object.keys(KEYS) as Keyed[]).find((name) => KEYS[name] === pressed);
}

/** The buttons of a run, and how far it has come. */
export class Toolbar {
  private readonly buttons: Record<Keyed, HTMLButtonElement>;
  private readonly waves = h("select", { "aria-label": "Wave to watch", hidden: true });
  private readonly status = h("span", { role: "status" });
  /** Apart from the status, which a screen reader reads out at each change. */
  private readonly tally = h("small");
  private readonly bar = h("progress", { "aria-label": "Groups that have ended", hidden: true });
  /** The notes themselves may be out of sight. */
  private readonly notes: HTMLElement;
  readonly element: HTMLElement;

  constructor(commands: Commands) {
    const make = (name: Keyed, label: string, title: string): HTMLButtonElement => {
      const keys = KEYS[name].replace("Meta", "⌘").replace("Control", "Ctrl").replaceAll("+", " ");
      return button(label, commands[name], { title: `${title} (${keys})`, "aria-keyshortcuts": KEYS[name] });
    };
    this.buttons = {
      run: make("run", "Run", "Run to a breakpoint or the end, or stop"),
      step: make("step", "Step", "Run one instruction"),
      back: make("back", "Back", "Undo one instruction"),
      restart: make("restart", "Restart", "Go back to the start"),
      breakpoint: make("breakpoint", "Breakpoint", "Set or clear one at the cursor"),
    };
    this.waves.addEventListener("change", () => commands.watch(this.waves.selectedIndex));
    this.notes = button("", commands.showNotes, { class: "noted" });
    const standing = h("p.standing", {}, this.status, " ", this.tally);
    this.element = h(
      "div.toolbar",
      {},
      ...Object.values(this.buttons),
      standing,
      this.notes,
      this.waves,
      this.bar,
    );
    this.show(undefined, false);
    this.say("Loading…");
  }

  /** Without a scene there is nothing to run. */
  show(scene: Scene | undefined, isRunning: boolean): void {
    const { buttons, bar, waves } = this;
    const progress = scene?.progress;
    setText(buttons.run, isRunning ? "Stop" : "Run");
    setClass(buttons.run, isRunning ? "primary stops" : "primary plays");
    // A button that was disabled would lose the focus.
    buttons.run.ariaDisabled = buttons.restart.ariaDisabled = `${!progress}`;
    buttons.step.ariaDisabled = `${!progress || progress.isOver || isRunning}`;
    buttons.back.ariaDisabled = `${!progress?.canStepBack || isRunning}`;
    bar.hidden = !isRunning;
    this.notes.hidden = !scene?.notes.length;
    setText(this.notes, count(scene?.notes.length ?? 0, "note"));
    waves.hidden = !progress || progress.waves.length < 2;
    if (!scene || !progress) {
      setText(this.tally, "");
      this.say("Cannot run");
      return;
    }
    const { steps, group, groups } = progress;
    if (groups > 1) Object.assign(bar, { max: groups, value: group });
    else bar.removeAttribute("value");
    setOptions(waves, progress.waves, progress.wave);
    const place =
      groups > 1 &&
      (progress.isOver && !scene.fault
        ? count(groups, "group")
        : `group ${grouped(group)} of ${grouped(groups)}`);
    setText(this.tally, [count(steps, "step"), place].filter(Boolean).join(" · "));
    this.say(isRunning ? "Running…" : standing(scene));
  }

  say(text: string): void {
    setText(this.status, text);
  }
}

function standing({ progress, next, fault }: Scene): string {
  if (fault) return "Failed";
  if (progress.isOver) return "Ended";
  if (!next) return "The wave has ended";
  return next.line === undefined ? "Paused" : `Before line ${next.line + 1}`;
}
