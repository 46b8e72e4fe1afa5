/** `#/exercises`: one of the course, one in a link, or one that is being written. */

import "../../styles/exercises.css";
import "../../styles/run.css";
import type { Draft } from "../../../web/pkg/emulator";
import { drawNeighbours, drawPlace, exercises } from "../course/course";
import { NotFound, pageLink, type Visit } from "../router/page";
import { button, fill, h, prose } from "../ui/dom";
import { messageOf } from "../ui/notices";
import { examiner } from "./examiner";
import { Solving } from "./solve";
import { draftIds, draftOf, keepDraft } from "./stored";
import { Writing } from "./write";

const WRITE = "write";

export async function show(visit: Visit): Promise<void> {
  const { root, path } = visit;
  const [first, id] = path;
  root.classList.add("lesson", "exercise");
  if (first === undefined) return fill(root, ...forTeachers(() => void show(visit)));
  if (first === WRITE && id) return write(visit, id);
  const own = exercises.find(({ name }) => name === first);
  if (!own && !/^v\d+\./.test(first)) throw new NotFound(`There is no exercise called \`${first}\`.`);
  const data = own ? await examiner.call("make", own) : path.join("");
  const assignment = await examiner.call("open", data).catch((error) => {
    throw new Error(`the exercise's link could not be opened: ${messageOf(error)}`);
  });
  // A teacher who mends a case makes another link, and students should keep their answers.
  const key = own?.name ?? JSON.stringify([assignment.title, assignment.task]);
  const { elements } = new Solving({ data, assignment, key, model: own?.model }, visit);
  fill(root, own && drawPlace(own), ...elements, own && drawNeighbours(own));
}

async function write(visit: Visit, id: string): Promise<void> {
  const { root, engine, query } = visit;
  const processors = await engine.call("processors");
  const blank: Draft = { processor: exercises[0]?.processor };
  const draft = draftOf(id) ?? exercises.find(({ name }) => name === query.get("from")) ?? blank;
  fill(
    root,
    h("p.place", {}, h("a", { href: "#/exercises" }, "Exercises")),
    h("h1", {}, "Write an exercise"),
    h(
      "p.summary",
      {},
      "The link holds the task, the cases and the results that your model answer gives. The answer itself stays in this browser.",
    ),
    ...new Writing(id, draft, processors, visit).elements,
  );
}

function forTeachers(redraw: () => void): (HTMLElement | false)[] {
  const fresh = (query = {}): string => pageLink(["exercises", WRITE, Date.now().toString(36)], query);
  const drafts = draftIds().map((id) => {
    const title = draftOf(id)?.title || "Untitled";
    const remove = (): void => {
      if (window.confirm(`Delete "${title}" and its model answer? Its links go on working.`))
        keepDraft(id, undefined);
      redraw();
    };
    const link = h("a", { href: pageLink(["exercises", WRITE, id]) }, title);
    return h("li.task", {}, link, button("Delete", remove, { "aria-label": `Delete ${title}` }));
  });
  const shipped = exercises.map(({ name, href, title }) =>
    h(
      "li.task",
      {},
      h("a", { href }, title),
      h(
        "a.copy",
        { href: fresh({ from: name }), "aria-label": `Change a copy of ${title}` },
        "Change a copy",
      ),
    ),
  );
  return [
    h("p.place", {}, h("a", { href: "#/course" }, "Course")),
    h("h1", {}, "Exercises"),
    h(
      "p.summary",
      {},
      ...prose(
        "Write a task and a model answer, and hand out a link or put it in a frame. It checks itself, with no server. `gfxasm grade LINK FOLDER` marks the answers that students save.",
      ),
    ),
    h("p.start", {}, h("a.primary", { href: fresh() }, "Write an exercise")),
    drafts.length > 0 && h("h2", {}, "Yours, in this browser"),
    drafts.length > 0 && h("ul.contents", {}, ...drafts),
    h("h2", {}, "Those of the course"),
    h("ul.contents", {}, ...shipped),
  ];
}
