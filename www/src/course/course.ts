/** The lessons and the exercises, in the order in which they are taken. */

import type { Draft } from "../../../web/pkg/emulator";
import type { Lesson } from "../lessons/lesson";
import { pageLink } from "../router/page";
import { h } from "../ui/dom";

interface Place {
  name: string;
  href: string;
  /** Its hundreds are the part. */
  order: number;
}

export const PARTS = [
  ["Instructions and their bits", "Take one instruction apart, and then encode some by hand."],
  ["What a wave does", "Step through code that runs in 32 or 64 lanes at once."],
  ["Memory and waiting", "See what an access costs, and what goes wrong when nobody waits for it."],
  ["How the generations differ", "Follow the encodings from GFX6 to GFX12, and port code between them."],
];

/** A file is called ORDER-NAME.md, and the name is its route. */
function placed<Content>(page: string, files: Record<string, Content>): (Content & Place)[] {
  return Object.entries(files).map(([path, content]) => {
    const [, order, name = ""] = /(\d+)-([\w-]+)\.md$/.exec(path) ?? [];
    return { ...content, name, href: pageLink([page, name]), order: Number(order) };
  });
}

export const lessons = placed(
  "lessons",
  import.meta.glob<Lesson>("../../lessons/*.md", { import: "default", eager: true }),
);

export const exercises = placed(
  "exercises",
  import.meta.glob<Required<Draft>>("../../exercises/*.md", { import: "default", eager: true }),
);

export const course = [...lessons, ...exercises].sort((one, other) => one.order - other.order);

export function partOf({ order }: Place): number {
  return Math.floor(order / 100);
}

export function drawPlace(place: Place): HTMLElement {
  const part = partOf(place);
  return h("p.place", {}, h("a", { href: "#/course" }, "Course"), ` · Part ${part}: ${PARTS[part - 1]?.[0]}`);
}

export function drawNeighbours({ href }: Place): HTMLElement {
  const index = course.findIndex((one) => one.href === href);
  const neighbour = (rel: string, word: string, other: (typeof course)[0] | undefined): Node | undefined =>
    other &&
    h(
      "a",
      { href: other.href, rel },
      h("small", {}, "task" in other ? `${word} exercise` : word),
      other.title,
    );
  return h(
    "nav.neighbours",
    { "aria-label": "Course" },
    neighbour("prev", "Previous", course[index - 1]),
    neighbour("next", "Next", course[index + 1]),
  );
}
