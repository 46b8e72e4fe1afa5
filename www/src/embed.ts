/** The site inside another page's frame, and the code that puts it there. */

import type { Snapshot } from "./core";
import { coalesce } from "./engine/coalesce";
import type { Playground } from "./playground";
import { route } from "./router/page";
import { sectionOf } from "./router/pages";
import type { Home } from "./router/router";
import { firstExample } from "./state/examples";
import { copy } from "./ui/clipboard";
import { button, byId, fill, h } from "./ui/dom";
import { menu } from "./ui/menu";
import { attempt, clearWarnings, confirm, messageOf, warn } from "./ui/notices";

export const isEmbedded = window.self !== window.top;

/** Enough for ten lines, and their bits on three processors. */
const FRAME_HEIGHT = 620;

/** Shows the link in the frame's URL. It has no drafts, and adds no steps to the visitor's history. */
export class Embed implements Home {
  private readonly exit = h("a", { href: location.href, target: "_blank" }, "Open in gfxasm");
  private readonly reset = button("Reset", () => void this.followUrl(), { hidden: true });
  private readonly updateExit = coalesce(
    async () => this.exit.setAttribute("href", await permalink(this.playground)),
    () => this.exit.setAttribute("href", location.href),
  );

  constructor(private readonly playground: Playground) {
    document.body.classList.add("embedded");
    byId("actions").append(this.reset, this.exit);
    // A click cannot wait for the worker, so the link takes in the cursor's line on the way to it.
    for (const type of ["pointerenter", "focus"]) this.exit.addEventListener(type, this.updateExit);
    addEventListener("popstate", this.updateExit);
    addEventListener("click", leaveFrame, { capture: true });
  }

  async followUrl(): Promise<void> {
    clearWarnings();
    try {
      this.playground.open(location.hash ? await this.playground.readLink(location.href) : firstExample);
    } catch (error) {
      warn(`The link could not be opened: ${messageOf(error)}.`);
    }
    this.reset.hidden = true;
    this.updateExit();
  }

  create(snapshot: Snapshot): void {
    this.playground.open(snapshot);
    this.playground.offerKeys();
    this.edited();
  }

  edited(): void {
    this.reset.hidden = false;
    this.updateExit();
  }
}

/** A frame has no navigation, so a link to another of the site's pages opens in a new tab. */
function leaveFrame({ target }: Event): void {
  const link = target instanceof Element ? target.closest("a") : null;
  const here = sectionOf(route()?.segments[0]);
  const staysHere = here !== undefined && sectionOf(link?.hash.split(/[/?]/)[1]) === here;
  if (link && !link.download && !staysHere) link.target = "_blank";
}

export function frameCode(url: string, title: string): string {
  const frame = h("iframe", { title, width: "100%", height: FRAME_HEIGHT });
  frame.style.border = "1px solid silver";
  frame.src = url;
  return frame.outerHTML;
}

/** The Embed button. */
export function embedMenu(playground: Playground): HTMLElement {
  return menu("Embed", (close) => {
    const code = h("textarea", { readonly: true, rows: 5, "aria-label": "Code of the frame" });
    code.addEventListener("focus", () => code.select());
    const made = attempt("No link was made", async () => {
      fill(code, frameCode(await permalink(playground), document.title));
    });
    const copyCode = async (): Promise<void> => {
      await copy(made.then(() => code.value));
      close();
      confirm("Copied.");
    };
    return [
      h(
        "div.embedding",
        {},
        h(
          "p",
          {},
          "Put this into your own page to show what you see here. Readers can edit it, and nothing is saved.",
        ),
        code,
        button("Copy the code", () => void attempt("Nothing was copied", copyCode), { class: "primary" }),
      ),
    ];
  });
}

async function permalink(playground: Playground): Promise<string> {
  return route() ? location.href : playground.engine.call("makeLink", location.href, playground.snapshot());
}
