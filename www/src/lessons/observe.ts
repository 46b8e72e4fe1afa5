/** What the emulator and the checks say of a snippet's line. Questions and the tests' claims go by it. */

import type { Checker, Debugger, Look, Scene } from "../../../web/pkg/emulator";
import type { Snapshot } from "../core";
import type { Engine } from "../engine/engine";
import type { Remote } from "../engine/remote";
import { NONE } from "./measure";

export interface Observers {
  engine: Pick<Engine, "call">;
  emulator: Pick<Remote<Debugger>, "call">;
  checker: Pick<Remote<Checker>, "call">;
}

/** Far more than a lesson's snippet takes. */
const MOST_STEPS = 2000;
const ALL = { first: 0, count: 256, margin: 0 };
const LOOK: Look = {
  lane: 0,
  formats: { all: "integer", own: [] },
  vectors: ALL,
  follows: false,
  exports: ALL,
  memory: { area: 0, offset: 0, format: "auto", width: 1 },
  memoryRows: undefined,
};

/** docs/lessons.md lists the names. */
export function isObserved(name: string): boolean {
  return /^(active|touches|times|waves|flagged|value:.+)$/.test(name);
}

export async function observe(observers: Observers, snapshot: Snapshot, name: string): Promise<string> {
  if (name === "waves" || name === "flagged") return check(observers, snapshot, name);
  const scenes = await walk(observers, snapshot);
  const isThere = ({ next }: Scene): boolean => next?.line === snapshot.line - 1;
  const at = scenes.findIndex(isThere);
  const [before, after] = [scenes[at], scenes[at + 1]];
  if (name === "times") return `${scenes.filter(isThere).length}`;
  if (!before || !after) return NONE;
  if (name === "active") return `${after.active.filter(Boolean).length}`;
  if (name === "touches") return `${before.touched[0]?.rows.length ?? NONE}`;
  const [register, lane = 0] = name.replace("value:", "").split("@");
  const row = [...after.scalars, ...after.vectors.rows].find((one) => one.name === register);
  return row?.cells.split("\t")[Number(lane)] || NONE;
}

/** What the first wave shows before each of its steps, and at the end. */
export async function walk({ engine, emulator }: Observers, { text, settings }: Snapshot): Promise<Scene[]> {
  const executable = await engine.call("snippetExecutable", text, settings);
  const { refusal } = await emulator.call("launch", executable, settings.inputs ?? {}, []);
  const scenes: Scene[] = [];
  while (scenes.length < MOST_STEPS) {
    const scene = await emulator.call("scene", LOOK);
    if (!scene) throw new Error(refusal?.message);
    scenes.push(scene);
    if (scene.progress.isOver || !scene.next) return scenes;
    while (!(await emulator.call("step")));
  }
  throw new Error("the snippet does not end");
}

async function check(
  { checker }: Observers,
  { text, settings, line }: Snapshot,
  name: string,
): Promise<string> {
  const [, { problems }, { waves }] = await Promise.all([
    checker.call("read", text, settings, []),
    checker.call("findings", line - 1, line, false),
    checker.call("figures", 0, undefined),
  ]);
  return name === "waves" ? `${waves}` : problems.length > 0 ? "yes" : "no";
}
