/**
 * Keeps each release in a cache of its own. The page comes from the network while there is one, so a
 * reload brings a new release. Assets never change under their names, so they come from the caches.
 */

export interface Release {
  id: string;
  /** The page's script. An open tab holds a lock that is named after it. */
  entry: string;
  /** Everything but the page. */
  files: string[];
}

/** The build puts this in front. */
declare const RELEASE: Release;

// TypeScript cannot load a service worker's types beside the page's.
interface FetchEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(task: Promise<unknown>): void;
}
declare const self: {
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(
    type: "install" | "activate",
    listener: (event: Pick<FetchEvent, "waitUntil">) => void,
  ): void;
  addEventListener(type: "fetch", listener: (event: FetchEvent) => void): void;
};

/** How long a poor connection may hold up a page that is in the cache. */
const PATIENCE_MS = 4000;

const HOME = new URL(".", location.href).href;
const PAGE = `${HOME}index.html`;
/** Other copies of the site, and other sites, share the origin's caches. */
const OURS = `gfxasm ${HOME} `;
const CACHE = OURS + RELEASE.id;

self.addEventListener("install", (event) => event.waitUntil(store().then(() => self.skipWaiting())));

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim().then(dropUnusedReleases)));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/s, "");
  if (request.method !== "GET") return;
  if (url === HOME || url === PAGE) {
    event.respondWith(page(request));
    // Another site of this origin may have emptied the caches. Offline, the next visit tries again.
    event.waitUntil(store().catch(() => {}));
  } else if (url.startsWith(`${HOME}assets/`)) {
    event.respondWith(cached(url).then((response) => response ?? fetch(request)));
  }
});

/** The page goes in last, so a cache that has it has everything. */
async function store(): Promise<void> {
  if (await cached(PAGE, CACHE)) return;
  const response = await fetch(PAGE, { cache: "no-cache" });
  const text = await response.text();
  if (!text.includes(RELEASE.entry)) throw new Error("the host has the page of another release");
  const cache = await caches.open(CACHE);
  await cache.addAll(RELEASE.files);
  // Made anew, because a response that was redirected cannot answer a navigation.
  await cache.put(PAGE, new Response(text, { headers: response.headers }));
}

async function page(request: Request): Promise<Response> {
  const fresh = fetch(request, { cache: "no-cache" });
  const sound = fresh
    .then((response) => (response.status < 500 ? response : undefined))
    .catch(() => undefined);
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  return (await Promise.race([sound, late])) ?? (await cached(PAGE, CACHE)) ?? fresh;
}

function cached(url: string, cacheName?: string): Promise<Response | undefined> {
  return caches.match(url, { cacheName, ignoreVary: true }).catch(() => undefined);
}

/** An earlier release stays while a tab runs it, since the host no longer has its files. */
async function dropUnusedReleases(): Promise<void> {
  const { held = [] } = await navigator.locks.query();
  for (const name of await caches.keys()) {
    if (!name.startsWith(OURS) || name === CACHE) continue;
    const uses = await Promise.all(held.map((lock) => cached(`${lock.name}`, name)));
    if (!uses.some(Boolean)) await caches.delete(name);
  }
}
