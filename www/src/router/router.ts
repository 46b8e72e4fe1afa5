import type { Playground } from "../playground";
import { byId, fill, h, prose } from "../ui/dom";
import { messageOf } from "../ui/notices";
import { NotFound, route } from "./page";
import { pages, sectionOf } from "./pages";

const SITE_TITLE = document.title;

/** What decides the playground's text. */
export interface Home {
  /** Opens what the URL and its history entry stand for. */
  followUrl(): Promise<void>;
}

/**
 * Shows the page that a `#/` fragment names, and the playground otherwise. The playground is only
 * covered meanwhile, so it keeps its text, its undo history and its scroll position.
 */
export class Router {
  private readonly frame = byId("page");
  /** Present while a page is on show. */
  private visit: AbortController | undefined;
  /** The history entry that the playground shows. */
  private homeEntry: { url: string; state: unknown } | undefined;
  /** How far each of the pages' history entries was scrolled. */
  private readonly scrolled = new Map<unknown, number>();

  constructor(
    private readonly playground: Playground,
    private readonly home: Home,
  ) {
    addEventListener("popstate", () => this.follow(true));
    // The playground writes its entries itself. Older browsers do not tell, so a click stands in.
    window.navigation?.addEventListener("currententrychange", () => this.noteHomeEntry());
    addEventListener("click", () => this.noteHomeEntry(), { capture: true });
    // A page may add entries of its own, and by `popstate` it is too late to ask which one was left.
    for (const type of ["scroll", "click"]) this.frame.addEventListener(type, () => this.noteScroll());
  }

  follow(movesFocus: boolean): void {
    const { segments: [name, ...path] = [], query } = route() ?? {};
    if (name && query) void this.showPage(name, path, query, movesFocus);
    else this.showPlayground();
  }

  private noteHomeEntry(): void {
    if (!this.visit && !route()) this.homeEntry = { url: location.href, state: history.state };
  }

  private noteScroll(): void {
    if (this.visit && route() && this.frame.ariaBusy === "false")
      this.scrolled.set(pageEntry(), this.frame.scrollTop);
  }

  private showPlayground(): void {
    const wasCovered = this.visit !== undefined;
    // `#/` stands for the playground as it was left.
    const isReturn = route() !== undefined;
    const left = this.homeEntry;
    if (isReturn) history.replaceState(left?.state, "", left?.url ?? location.href.replace(/#.*/s, ""));
    const isShown = JSON.stringify(left) === JSON.stringify({ url: location.href, state: history.state });
    this.switchTo(undefined);
    fill(this.frame);
    document.title = SITE_TITLE;
    this.noteHomeEntry();
    if (!(isShown && (wasCovered || isReturn))) void this.home.followUrl();
    if (wasCovered) this.playground.offerKeys();
  }

  private async showPage(
    name: string,
    path: string[],
    query: URLSearchParams,
    movesFocus: boolean,
  ): Promise<void> {
    const { frame } = this;
    const { engine } = this.playground;
    const signal = this.switchTo(name);
    const entry = pageEntry();
    const root = h("div.page");
    frame.ariaBusy = "true";
    fill(frame, root);
    try {
      const load = pages.get(name);
      if (!load) throw new NotFound(`There is no page called \`${name}\`.`);
      const { show } = await load().catch(() => {
        throw new Error("its code did not arrive. Check the connection, and reload");
      });
      if (!signal.aborted) await show({ root, path, query, engine, signal });
    } catch (error) {
      fill(root, ...failure(error));
    }
    if (signal.aborted) return;

    const heading = root.querySelector("h1");
    document.title = heading ? `${heading.textContent} · gfxasm` : SITE_TITLE;
    heading?.setAttribute("tabindex", "-1");
    if (movesFocus && !root.contains(document.activeElement)) heading?.focus({ preventScroll: true });
    frame.scrollTop = this.scrolled.get(entry) ?? 0;
    frame.ariaBusy = "false";
  }

  /** Ends the present visit. The signal is that of the next, to the page `name` or to the playground. */
  private switchTo(name: string | undefined): AbortSignal {
    const visit = new AbortController();
    this.visit?.abort();
    this.visit = name ? visit : undefined;
    this.frame.hidden = !name;
    document.body.classList.toggle("on-page", Boolean(name));
    byId("playground").inert = Boolean(name);
    for (const link of byId("pages").querySelectorAll("a")) {
      link.ariaCurrent = link.hash === `#/${sectionOf(name) ?? ""}` ? "page" : null;
    }
    return visit.signal;
  }
}

/** What tells the present history entry from the pages' others. */
function pageEntry(): unknown {
  if (!history.state?.visit) history.replaceState({ visit: Math.random() }, "");
  return history.state.visit;
}

function failure(error: unknown): HTMLElement[] {
  return [
    h("h1", {}, error instanceof NotFound ? "Not found" : "This page could not be shown"),
    h("p", {}, ...prose(`${messageOf(error).replace(/^./, (first) => first.toUpperCase())}.`)),
    h("p", {}, h("a", { href: "#/" }, "Go to the playground")),
  ];
}
