/** How the page looks in this browser. None of it goes into a link. */

import { isRecord, read, write } from "./storage";

const VERSION = 1;

export interface Preferences {
  theme: string;
  textSize: string;
  /** The source's share of the width, and the inspector's of the height, in percent. */
  source: number;
  inspector: number;
}

export const preferences: Preferences = { theme: "system", textSize: "normal", source: 29, inspector: 35 };

export function loadPreferences(): void {
  const stored = read("localStorage", "preferences");
  if (isRecord(stored) && stored.version === VERSION) {
    for (const [key, usual] of Object.entries(preferences)) {
      if (typeof stored[key] === typeof usual) Object.assign(preferences, { [key]: stored[key] });
    }
  }
  apply();
}

export function prefer(change: Partial<Preferences>): void {
  Object.assign(preferences, change);
  write("localStorage", "preferences", { version: VERSION, ...preferences });
  apply();
}

function apply(): void {
  const { dataset, style } = document.documentElement;
  dataset.theme = preferences.theme;
  dataset.textSize = preferences.textSize;
  style.setProperty("--source-share", `${preferences.source}`);
  style.setProperty("--inspector", `${preferences.inspector}%`);
}
