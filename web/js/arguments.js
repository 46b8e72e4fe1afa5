/** Turns what callers pass into what the modules take. */

/** The module takes only an object, with a boolean for `rows`. */
export function sharedOptions(options) {
  const { target, wave, rows } = options ?? {};
  return { target, wave, rows: Boolean(rows) };
}

export function bytesOf(view, complaint) {
  if (!ArrayBuffer.isView(view)) throw new TypeError(complaint);
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

/** The module wants a file's bytes, or else the reason as a string. */
export function resolver(files) {
  return (name) => {
    try {
      const file = files(name) ?? undefined;
      if (file === undefined) return "there is no such file";
      if (typeof file === "string") return new TextEncoder().encode(file);
      return bytesOf(file, "`files` must return a Uint8Array or a string, and not a promise");
    } catch (error) {
      return String(error?.message ?? error);
    }
  };
}
