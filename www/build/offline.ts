import { createHash } from "node:crypto";
import type { Plugin } from "vite";
import type { Release } from "../src/offline/service-worker";

/** At the top of the site, because a service worker serves only what lies under it. */
const SCRIPT = "service-worker.js";

/** Builds the service worker, and tells it which files make up this release. */
export const offline: Plugin = {
  name: "offline",
  apply: "build",
  enforce: "post",
  buildStart() {
    this.emitFile({ type: "chunk", id: "www/src/offline/service-worker.ts", fileName: SCRIPT });
  },
  generateBundle(_options, bundle) {
    const { [SCRIPT]: worker, "index.html": page, ...assets } = bundle;
    const entry = Object.values(assets).find((file) => file.type === "chunk" && file.isEntry);
    if (worker?.type !== "chunk" || page?.type !== "asset" || !entry) this.error("the site is incomplete");
    // Each asset's name holds a hash of its content.
    const files = Object.keys(assets).sort();
    const id = createHash("sha256").update(page.source).update(files.join()).digest("hex").slice(0, 12);
    const release: Release = { id, entry: entry.fileName, files };
    worker.code = `const RELEASE = ${JSON.stringify(release)};\n${worker.code}`;
  },
};
