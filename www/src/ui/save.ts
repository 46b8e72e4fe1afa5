import { h } from "./dom";

/** Long enough for the browser to have started the download. */
const URL_LIFE_MS = 60_000;

/** Offers data as a file to download. */
export function save(data: BlobPart, name: string): void {
  const url = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), URL_LIFE_MS);
}
