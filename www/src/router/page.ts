/** What a page other than the playground gets from the router. */

import type { Engine } from "../engine/engine";

/** One visit to `#/NAME/PATH?QUERY`. */
export interface Visit {
  /** Empty, in the document, and new for each visit. Its `h1` becomes the title and takes the focus. */
  root: HTMLElement;
  /** The decoded segments after the page's name. */
  path: string[];
  query: URLSearchParams;
  engine: Engine;
  /** Aborted when the visit ends. */
  signal: AbortSignal;
}

/** Draws the page. What it throws is shown in its place. */
export type Page = (visit: Visit) => void | Promise<void>;

/** Thrown by a page whose path names nothing. The message is a sentence for the reader. */
export class NotFound extends Error {}

type Query = URLSearchParams | Record<string, string>;

/** The `href` of a page, as in `pageLink(["lessons", "wave32"])`. */
export function pageLink(segments: string[], query: Query = {}): string {
  const search = `${new URLSearchParams(query)}`;
  return `#/${segments.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/** Keeps the query in the address bar, with no new step in the history and no new visit. */
export function replaceQuery(query: Query): void {
  history.replaceState(history.state, "", pageLink(route()?.segments ?? [], query));
}

/** What the URL's fragment names, unless that is the playground. */
export function route(): { segments: string[]; query: URLSearchParams } | undefined {
  const [, path, query] = /^#\/([^?]*)(.*)/.exec(location.hash) ?? [];
  if (path === undefined) return undefined;
  return { segments: path.split("/").filter(Boolean).map(decode), query: new URLSearchParams(query) };
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
