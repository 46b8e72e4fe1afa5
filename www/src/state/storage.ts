/** Browser storage, which may be switched off, full, or hold anything at all. */

type Area = "localStorage" | "sessionStorage";

/** Copies of the site under different paths share the origin's storage, and must not share its keys. */
const PREFIX = `gfxasm ${new URL(".", location.href).pathname} `;

export function read(area: Area, key: string): unknown {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** Returns whether the value was stored. A failure leaves the old value as it was. */
export function write(area: Area, key: string, value: unknown): boolean {
  try {
    if (value === undefined) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function keys(area: Area): string[] {
  try {
    return Object.keys(window[area]).flatMap((key) =>
      key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [],
    );
  } catch {
    return [];
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
