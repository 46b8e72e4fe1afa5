/** What the checks add to a snippet. */

import type { Problem } from "../checks/checks";
import type { Snapshot } from "../core";
import { drawOccupancy } from "../kernel/occupancy";
import type { Observers } from "./observe";

export interface Review {
  warnings: Problem[];
  occupancy: HTMLElement | undefined;
}

/** The calls go together, since all snippets of a lesson share the worker. */
export async function review(checker: Observers["checker"], { text, settings }: Snapshot): Promise<Review> {
  const [, { problems }, figures] = await Promise.all([
    checker.call("read", text, settings, []),
    checker.call("findings", 0, text.split("\n").length, false),
    // A text with no instructions has no function.
    checker.call("figures", 0, undefined).catch(() => undefined),
  ]);
  return { warnings: problems, occupancy: figures && drawOccupancy(figures) };
}
