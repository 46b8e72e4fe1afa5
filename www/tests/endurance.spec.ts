/** Long sessions and slow answers. */

import type { CDPSession, Page } from "@playwright/test";
import { expect, FMA, test } from "./page";
import { holdReplies, workerOf } from "./worker";

/** Replaces the cursor's line again and again, each time with a new text. Every third waits for its rows. */
function edit(page: Page, from: number, to: number): Promise<void> {
  return page.evaluate(
    async ([from, to]) => {
      const editor = document.querySelector(".cm-content") as HTMLElement;
      const main = document.getElementById("playground") as HTMLElement;
      let settled = (): void => {};
      const observer = new MutationObserver(() => main.ariaBusy === "false" && settled());
      observer.observe(main, { attributeFilter: ["aria-busy"] });
      for (let count = from; count < to; count++) {
        const lines = [`s_mov_b32 s0, ${count}`, `label${count}:`, `s_nop ${count},`, `s_branch b${count}`];
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", lines[count % lines.length] ?? "");
        editor.dispatchEvent(new KeyboardEvent("keydown", { key: "l", altKey: true }));
        editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        if (count % 3 !== 2) continue;
        await new Promise<void>((resolve) => {
          settled = resolve;
        });
      }
      observer.disconnect();
    },
    [from, to] as const,
  );
}

/** Sends a command to the worker, for which Playwright has no session. */
async function askWorker(session: CDPSession, method: string): Promise<{ usedSize: number }> {
  const { targetInfos } = await session.send("Target.getTargets");
  const { targetInfo: own } = await session.send("Target.getTargetInfo");
  const found = targetInfos.find(
    ({ type, browserContextId }) => type === "worker" && browserContextId === own.browserContextId,
  );
  const { sessionId } = await session.send("Target.attachToTarget", { targetId: found?.targetId ?? "" });
  const answer = new Promise<{ usedSize: number }>((resolve) =>
    session.on("Target.receivedMessageFromTarget", (event) => {
      const { id, result } = JSON.parse(event.message);
      if (event.sessionId === sessionId && id === 1) resolve(result);
    }),
  );
  await session.send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id: 1, method }) });
  return answer;
}

test("5,000 edits leave memory flat", async ({ app, page }) => {
  test.slow();
  await app.paste(`.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n${FMA}\ns_endpgm`);
  await app.editor.press("ControlOrMeta+End");
  // The module's strings are decoded from its own memory, which shows how large that is.
  const wasm = await workerOf(page).evaluateHandle(() => {
    const [seen, decode] = [{ bytes: 0 }, TextDecoder.prototype.decode];
    TextDecoder.prototype.decode = function (input) {
      if (ArrayBuffer.isView(input)) seen.bytes = input.buffer.byteLength;
      return decode.call(this, input);
    };
    return seen;
  });
  const session = await page.context().newCDPSession(page);
  const measure = async () => {
    await session.send("HeapProfiler.collectGarbage");
    await askWorker(session, "HeapProfiler.collectGarbage");
    return {
      wasm: await wasm.evaluate(({ bytes }) => bytes),
      worker: (await askWorker(session, "Runtime.getHeapUsage")).usedSize,
      page: (await session.send("Runtime.getHeapUsage")).usedSize,
      nodes: (await session.send("Memory.getDOMCounters")).nodes,
    };
  };

  // By the first measure the undo history and the caches are full, and the scripts are compiled.
  // Both runs end on an edit that waits, with the same instruction.
  await edit(page, 0, 1497);
  const before = await measure();
  await edit(page, 1497, 5001);
  const after = await measure();

  await expect(app.hex(3, "gfx900")).toHaveText("be8000ff 00001388");
  expect(before.wasm).toBeGreaterThan(0);
  expect(after.wasm - before.wasm).toBeLessThanOrEqual(128 * 1024);
  expect(after.worker - before.worker).toBeLessThan(250_000);
  expect(after.page - before.page).toBeLessThan(1_000_000);
  expect(after.nodes - before.nodes).toBeLessThan(1000);
});

test("a slow answer about an older text is never shown", async ({ app, page }) => {
  await app.paste("s_nop 1");
  await expect(app.field("gfx900", "simm16")).toContainText("0000000000000001");
  const inspected = await app.inspector.textContent();
  const { release, rowsAreHeld, bitsAreHeld } = await holdReplies(page);

  await page.keyboard.type("2");
  await rowsAreHeld();
  await page.keyboard.type("3");
  await release();
  // The page asks again only when it has dealt with the answer about `s_nop 12`.
  await rowsAreHeld();
  await expect(app.hex(1, "gfx900")).toHaveText("bf800001");
  await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "true");
  await release();
  await expect(app.hex(1, "gfx900")).toHaveText("bf80007b");

  await bitsAreHeld();
  await page.keyboard.type("4");
  await rowsAreHeld();
  await release();
  await bitsAreHeld();
  await expect(app.hex(1, "gfx900")).toHaveText("bf8004d2");
  expect(await app.inspector.textContent()).toBe(inspected);
  await release();
  await expect(app.field("gfx900", "simm16")).toContainText("0x4d2");
});
