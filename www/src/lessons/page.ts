import type { Engine } from "../engine/engine";
import { NotFound, pageLink, type Visit } from "../router/page";
import { fill, h } from "../ui/dom";
import { Edits } from "./edits";
import { html } from "./html";
import type { Block, Lesson } from "./lesson";
import { drawQuestion } from "./question";
import { type Bench, drawSnippet } from "./snippet";

const files = import.meta.glob<Lesson>("../../lessons/*.md", { import: "default", eager: true });

/** A file is called ORDER-NAME.md, and the name is its route. */
const lessons = Object.entries(files).map(([path, lesson]) => ({
  ...lesson,
  href: pageLink(["lessons", path.replace(/^.*\/\d+-|\.md$/g, "")]),
}));

export async function show({ root, path, query, engine, signal }: Visit): Promise<void> {
  root.classList.add("lesson");
  if (path.length === 0) return fill(root, ...contents());
  const index = lessons.findIndex(({ href }) => href === pageLink(["lessons", ...path]));
  const lesson = lessons[index];
  if (!lesson) throw new NotFound(`There is no lesson called \`${path.join("/")}\`.`);

  const edits = new Edits(lesson.blocks, query);
  const bench: Bench = { engine, signal, edits, series: await seriesOfProcessors(engine) };
  const draw = (block: Block): Node | Promise<Node> => {
    if (typeof block === "string") return html(block);
    return "ask" in block ? drawQuestion(block, bench) : drawSnippet(block, bench);
  };
  const neighbour = (rel: string, label: string, other: (typeof lessons)[0] | undefined): Node | undefined =>
    other && h("a", { href: other.href, rel }, h("small", {}, label), other.title);
  fill(
    root,
    h("p.place", {}, h("a", { href: "#/lessons" }, "Lessons"), ` · ${index + 1} of ${lessons.length}`),
    h("h1", {}, lesson.title),
    h("p.summary", {}, html(lesson.summary)),
    ...(await Promise.all(lesson.blocks.map(draw))),
    h(
      "nav.neighbours",
      { "aria-label": "Lessons" },
      neighbour("prev", "Previous", lessons[index - 1]),
      neighbour("next", "Next", lessons[index + 1]),
    ),
  );
}

function contents(): Node[] {
  const items = lessons.map(({ href, title, summary }) =>
    h("li", {}, h("a", { href }, title), h("p", {}, html(summary))),
  );
  return [
    h("h1", {}, "Lessons"),
    h(
      "p.summary",
      {},
      "How AMD's GPUs encode their instructions, a few minutes at a time. You can edit every snippet, and the assembler checks your predictions.",
    ),
    h("ol.contents", {}, ...items),
  ];
}

/** Empty where the assembler cannot run, since the prose is still worth reading there. */
async function seriesOfProcessors(engine: Engine): Promise<Bench["series"]> {
  const processors = await engine.call("processors").catch(() => []);
  return new Map(processors.map(({ name, description }) => [name, description.split(" · ")[0]]));
}
