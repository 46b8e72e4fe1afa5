/** Packs and unpacks links with the browser's zlib and Base64, which would add 15 kB to the wasm. */

import * as core from "../../../web/pkg/gfxasm";

/** A piece may unpack to a thousand times its size before the limit is looked at. */
const PIECE = 4096;

export class LinkingSession extends core.Session {
  async makeLink(base: string, snapshot: core.Snapshot): Promise<string> {
    const packed = new Blob([core.linkState(snapshot)])
      .stream()
      .pipeThrough(new CompressionStream("deflate"));
    return core.linkWithData(base, toBase64(await bytesOf(packed)));
  }

  async openLink(url: string): Promise<core.Snapshot> {
    const data = core.dataInLink(url);
    if (/[^\w-]/.test(data)) throw new Error(core.linkFault(false));
    return core.readLinkState(await inflate(fromBase64(data)));
  }
}

function toBase64(bytes: Uint8Array): string {
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64(data: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
}

async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  const { writable, readable } = new DecompressionStream("deflate");
  let tookAll = false;
  const feed = async (writer: WritableStreamDefaultWriter<BufferSource>): Promise<void> => {
    for (let at = 0; at < packed.length; at += PIECE) await writer.write(packed.subarray(at, at + PIECE));
    tookAll = true;
    await writer.close();
  };
  // The reader hears of any failure too.
  feed(writable.getWriter()).catch(() => {});
  return bytesOf(readable, core.largestLinkState()).catch(() => {
    // A stream that is sound as far as it goes fails only when it is closed.
    throw new Error(core.linkFault(tookAll));
  });
}

/** Stops once it has more than `limit`. */
async function bytesOf(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
  limit = Infinity,
): Promise<Uint8Array> {
  const reader = stream.getReader();
  const chunks = [];
  for (let size = 0; size <= limit; ) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
