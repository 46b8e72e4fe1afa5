/** The entry `gfxasm/check`, which check.d.ts documents. */

import initModule, { Checked } from "../pkg/emulator.js";
import { resolver } from "./arguments.js";

let isLoaded = false;

export async function init(wasm) {
  await initModule({ module_or_path: wasm });
  isLoaded = true;
}

export function check(source, options) {
  return withChecked(source, options, (checked) => checked.report());
}

export function comparePrograms(before, after, options) {
  return withChecked(before, options?.before, (first) =>
    withChecked(after, options?.after, (second) => first.compare(second)),
  );
}

function withChecked(source, options, use) {
  if (!isLoaded) throw new Error("the checks are not loaded: `await init()` from gfxasm/check first");
  if (typeof source !== "string") throw new TypeError("the source must be a string");
  const { target, wave, input, files } = options ?? {};
  const checked = new Checked(source, { target, wave, input }, resolver(files ?? (() => undefined)));
  try {
    return use(checked);
  } finally {
    checked.free();
  }
}
