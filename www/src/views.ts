/** The views of the text other than the columns. Each is loaded when it is first shown. */

import type { Checks } from "./checks/checks";
import type { NamedFile, Second, Settings, Snapshot, Summary, ViewName } from "./core";
import type { PatientView } from "./editor/patient";
import type { Engine } from "./engine/engine";
import { button, byId, fill, h } from "./ui/dom";

/** What a view gets from the playground. */
export interface Host {
  readonly editor: PatientView;
  readonly engine: Engine;
  readonly settings: Settings;
  readonly files: NamedFile[];
  readonly checks: Checks;
  readonly summary: Summary | undefined;
  readonly second: Second | undefined;
  configure(change: Settings): void;
  /** `isReplacement` says that most of the second text is about to go. */
  setSecond(second: Second, isReplacement: boolean): void;
  snapshot(): Snapshot;
}

export interface SideView {
  readonly element: HTMLElement;
  /** The text or the settings may have changed, or the view has been shown or hidden. */
  update(isShown: boolean): void;
  /** Does the view's main job, as its first button would. */
  start?(): void;
}

interface Choice {
  label: string;
  title: string;
  load(): Promise<{ create(host: Host): SideView }>;
}

export const VIEWS: Record<ViewName, Choice> = {
  kernel: {
    label: "Kernel",
    title: "Show the functions, loops, live registers and occupancy",
    load: () => import("./kernel/view"),
  },
  compare: {
    label: "Compare",
    title: "Show how a second text differs from this one",
    load: () => import("./compare/view"),
  },
  run: { label: "Run", title: "Run the program, or step through it", load: () => import("./run/view") },
};

export class Views {
  private readonly element = byId("view");
  private readonly tabs = new Map<ViewName | undefined, HTMLElement>();
  private readonly loading = new Map<ViewName, Promise<SideView | undefined>>();
  private readonly loaded = new Map<ViewName, SideView>();
  private shown: ViewName | undefined;

  constructor(private readonly host: Host) {
    const add = (view: ViewName | undefined, label: string, title: string): void => {
      const attributes = { title, "aria-pressed": `${view === undefined}`, "data-view": view };
      const choose = (): void => host.configure({ view });
      this.tabs.set(view, button(label, choose, attributes));
    };
    add(undefined, "Encodings", "Show the machine code on several processors");
    for (const [name, { label, title }] of Object.entries(VIEWS)) add(name as ViewName, label, title);
    fill(byId("views"), ...this.tabs.values());
  }

  /** Call it after any change to the text or the settings. */
  update(): void {
    const { view } = this.host.settings;
    // A stored draft may hold anything.
    const name = this.tabs.has(view) ? view : undefined;
    if (name !== this.shown) this.show(name);
    for (const [own, view] of this.loaded) view.update(own === name);
  }

  /** Starts the view that is shown, once it has arrived. */
  async start(): Promise<void> {
    this.update();
    const name = this.shown;
    const view = name && (await this.loading.get(name));
    if (name === this.shown) view?.start?.();
  }

  private show(name: ViewName | undefined): void {
    this.shown = name;
    this.element.hidden = !name;
    byId("playground").classList.toggle("with-view", Boolean(name));
    byId("playground").dataset.shows = name ?? "";
    for (const [own, tab] of this.tabs) tab.ariaPressed = `${own === name}`;
    if (!name) return;
    this.element.ariaLabel = VIEWS[name].label;
    fill(this.element, this.loaded.get(name)?.element ?? h("p.waiting", {}, "Loading…"));
    if (!this.loading.has(name)) this.loading.set(name, this.load(name));
  }

  private async load(name: ViewName): Promise<SideView | undefined> {
    const module = await VIEWS[name].load().catch(() => undefined);
    const view = module?.create(this.host);
    if (view) this.loaded.set(name, view);
    else this.loading.delete(name);
    if (name !== this.shown) return view;
    const failure = "This view's code did not arrive. Check the connection, and reload.";
    fill(this.element, view?.element ?? h("p.waiting", { role: "alert" }, failure));
    view?.update(true);
    return view;
  }
}
