/** `#/differences/FROM/TO`, and with a format after those, its opcode map. */

import { coalesce } from "../engine/coalesce";
import { Frame, orNotFound, report, select } from "../reference/frame";
import { NotFound, pageLink, type Visit } from "../router/page";
import { button, h } from "../ui/dom";
import { processorOptions } from "../ui/picker";

export async function show(visit: Visit): Promise<void> {
  const { path, engine, signal } = visit;
  if (path.length > 3) throw new NotFound("The differences take two processors, and perhaps a format");
  let [from = "", to = "", format = ""] = path;

  const draw = async (): Promise<void> => {
    const asked = `${from}/${to}`;
    const answer = await orNotFound(engine.call("differences", from, to, format));
    if (signal.aborted || asked !== `${from}/${to}`) return;
    [from, to] = [answer.from, answer.to];
    [fromPicker.value, toPicker.value] = [from, to];
    history.replaceState(history.state, "", pageLink(["differences", from, to, format].filter(Boolean)));
    frame.show(answer.page.blocks);
  };
  const redraw = coalesce(
    // The new pair may both lack the format whose map is on show.
    () =>
      draw().catch(() => {
        format = "";
        return draw();
      }),
    report,
  );
  const choose = (...pair: [string, string]): void => {
    [from, to] = pair;
    redraw();
  };

  const processors = await engine.call("processors");
  const fromPicker = select("From", processorOptions(processors), (value) => choose(value, to));
  const toPicker = select("To", processorOptions(processors), (value) => choose(from, value));
  const swap = button("Swap", () => choose(to, from));
  const controls = [h("label", {}, "From", fromPicker), h("label", {}, "to", toPicker), swap];
  const frame = new Frame(visit, h("div.controls", {}, ...controls));
  await draw();
}
