/**
 * Copies a text that is still being made. Call it in the click itself: Safari refuses a write that
 * starts any later.
 */
export async function copy(text: Promise<string>): Promise<void> {
  // Why there is no text matters more than what the clipboard makes of that.
  const [made, written] = await Promise.allSettled([text, write(text)]);
  if (made.status === "rejected") throw made.reason;
  if (written.status === "rejected") throw new NoClipboard();
}

export class NoClipboard extends Error {
  constructor() {
    super("the browser does not let this page use the clipboard");
  }
}

async function write(text: Promise<string>): Promise<void> {
  const type = "text/plain";
  await navigator.clipboard.write([
    new ClipboardItem({ [type]: text.then((made) => new Blob([made], { type })) }),
  ]);
}
