import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { test } from "@playwright/test";
import { TYPES } from "../tests/host";
import { record, runs } from "./samples";

const BYTES_PER_MS = 10e6 / 8 / 1000;
const ROUND_TRIP_MS = 40;
/** Responses take turns on the line in pieces of this size. */
const PIECE_BYTES = 16_384;

/**
 * dist/, gzipped, behind one slow line. The server does the slowing, so that it holds for whatever
 * asks: the page, its worker or the service worker.
 */
class SlowHost {
  sent = 0;
  private lineIsFreeAt = 0;
  private readonly connected = new WeakSet<object>();
  private readonly files = new Map(
    readdirSync("dist", { recursive: true, encoding: "utf8" })
      .filter((name) => statSync(`dist/${name}`).isFile())
      .map((name) => [`/${name}`, gzipSync(readFileSync(`dist/${name}`))]),
  );
  readonly server = createServer(async ({ url = "", socket }, response) => {
    // A new connection takes a round trip of its own.
    const trips = this.connected.has(socket) ? 1 : 2;
    this.connected.add(socket);
    await setTimeout(trips * ROUND_TRIP_MS);
    await this.send(url.replace(/\/$/, "/index.html"), response);
  });

  private async send(path: string, response: ServerResponse): Promise<void> {
    const body = this.files.get(path);
    if (!body) return void response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip" });
    for (let at = 0; at < body.length; at += PIECE_BYTES) {
      const piece = body.subarray(at, at + PIECE_BYTES);
      this.lineIsFreeAt = Math.max(this.lineIsFreeAt, performance.now()) + piece.length / BYTES_PER_MS;
      await setTimeout(this.lineIsFreeAt - performance.now());
      response.write(piece);
      this.sent += piece.length;
    }
    response.end();
  }
}

/** Resolves at the end of the first frame that has hex in it, with the time since the navigation began. */
function watchForHex(): void {
  const time = new Promise<number>((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(".cell .hex")) return;
      observer.disconnect();
      const stop = (): void => resolve(performance.now());
      requestAnimationFrame(() => scheduler.postTask(stop, { priority: "user-blocking" }));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
  Object.assign(window, { firstHex: time });
}

test.use({ serviceWorkers: "allow" });

// Each test has a browser profile of its own, with nothing cached or stored.
for (let run = 1; run <= runs(); run++) {
  test(`visit ${run}`, async ({ page }) => {
    const host = new SlowHost();
    await new Promise<void>((resolve) => host.server.listen(0, "127.0.0.1", resolve));
    await page.addInitScript(watchForHex);
    await page.goto(`http://127.0.0.1:${(host.server.address() as AddressInfo).port}/`, {
      waitUntil: "commit",
    });
    record("hex", await page.evaluate<number>("firstHex"));
    record("bytes", host.sent);
    host.server.close();
    host.server.closeAllConnections();
  });
}
