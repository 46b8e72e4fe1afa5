/** The page's worker, and a way to make it slow. */

import type { Page, Worker } from "@playwright/test";
import { expect } from "./page";

export function workerOf(page: Page): Worker {
  const [worker] = page.workers();
  if (!worker) throw new Error("the page has no worker");
  return worker;
}

/** From now on, the worker's replies wait for `release`. */
export async function holdReplies(page: Page) {
  const post = await workerOf(page).evaluateHandle(() => {
    const send = postMessage.bind(self);
    const held: { value?: unknown }[] = [];
    self.postMessage = (reply) => held.push(reply);
    return {
      holds: (member: string) => held.some(({ value }) => JSON.stringify(value ?? "").includes(member)),
      release: () => held.splice(0).map((reply) => send(reply)),
    };
  });
  const held = (member: string) =>
    expect.poll(() => post.evaluate((post, member) => post.holds(member), member)).toBe(true);
  return {
    release: () => post.evaluate((post) => post.release()),
    rowsAreHeld: () => held("summary"),
    bitsAreHeld: () => held("encodings"),
  };
}
