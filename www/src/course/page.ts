/** `#/course`: where to start, and what there is. */

import { progressOf } from "../exercises/stored";
import { html } from "../lessons/html";
import { NotFound, type Visit } from "../router/page";
import { fill, h } from "../ui/dom";
import { course, exercises, PARTS, partOf } from "./course";

export function show({ root, path }: Visit): void {
  if (path.length > 0) throw new NotFound(`The course has no page called \`${path.join("/")}\`.`);
  const solved = exercises.filter(({ name }) => progressOf(name)?.isSolved);
  // It goes on after the last exercise that has been solved.
  const next = course[course.findLastIndex((one) => solved.some(({ href }) => href === one.href)) + 1];
  const item = (one: (typeof course)[0]): HTMLElement => {
    const link = h("a", { href: one.href }, one.title);
    if (!("task" in one)) return h("li", {}, link, h("p", {}, html(one.summary)));
    const isSolved = solved.includes(one);
    return h(
      "li.task",
      {},
      h("span.tag", { class: isSolved && "tag solved" }, isSolved ? "Solved" : "Exercise"),
      link,
    );
  };
  const parts = PARTS.map(([title, summary], index) =>
    h(
      "section",
      {},
      h("h2", {}, h("small", {}, `Part ${index + 1}`), title),
      h("p", {}, summary),
      h("ul.contents", {}, ...course.filter((one) => partOf(one) === index + 1).map(item)),
    ),
  );
  root.classList.add("lesson", "course");
  fill(
    root,
    h("h1", {}, "Course"),
    h(
      "p.summary",
      {},
      "How AMD's GPUs encode and run their instructions, a few minutes at a time. Every snippet can be edited and run, and the exercises check themselves.",
    ),
    h(
      "p.start",
      {},
      next && h("a.primary", { href: next.href }, `${solved.length > 0 ? "Go on" : "Start"}: ${next.title}`),
      solved.length > 0 && h("span", {}, `${solved.length} of ${exercises.length} exercises solved`),
      h("a", { href: "#/exercises" }, "For teachers: write your own exercises"),
    ),
    h("div.parts", {}, ...parts),
  );
}
