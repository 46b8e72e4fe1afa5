import { checker } from "../checks/checks";
import { drawNeighbours, drawPlace, lessons } from "../course/course";
import type { Engine } from "../engine/engine";
import { NotFound, type Visit } from "../router/page";
import { Emulator } from "../run/emulator";
import { fill, h } from "../ui/dom";
import { warn } from "../ui/notices";
import { Edits } from "./edits";
import { html } from "./html";
import type { Block } from "./lesson";
import { drawQuestion } from "./question";
import { type Bench, drawSnippet } from "./snippet";

/** They start when a snippet or a question first needs them, and serve all lessons. */
const lost = (reason: string): void => warn(`${reason}.`);
const workers = { checker: checker(lost), emulator: new Emulator(lost) };

export async function show({ root, path, query, engine, signal }: Visit): Promise<void> {
  root.classList.add("lesson");
  if (path.length === 0) return fill(root, ...contents());
  const lesson = lessons.find(({ name }) => name === path.join("/"));
  if (!lesson) throw new NotFound(`There is no lesson called \`${path.join("/")}\`.`);

  const edits = new Edits(lesson.blocks, query);
  const bench: Bench = { ...workers, engine, signal, edits, series: await seriesOfProcessors(engine) };
  const draw = (block: Block): Node | Promise<Node> => {
    if (typeof block === "string") return html(block);
    return "ask" in block ? drawQuestion(block, bench) : drawSnippet(block, bench);
  };
  fill(
    root,
    drawPlace(lesson),
    h("h1", {}, lesson.title),
    h("p.summary", {}, html(lesson.summary)),
    ...(await Promise.all(lesson.blocks.map(draw))),
    drawNeighbours(lesson),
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
      "The lessons of ",
      h("a", { href: "#/course" }, "the course"),
      ", without its exercises.",
    ),
    h("ol.contents", {}, ...items),
  ];
}

/** Empty where the assembler cannot run, since the prose is still worth reading there. */
async function seriesOfProcessors(engine: Engine): Promise<Bench["series"]> {
  const processors = await engine.call("processors").catch(() => []);
  return new Map(processors.map(({ name, description }) => [name, description.split(" · ")[0]]));
}
