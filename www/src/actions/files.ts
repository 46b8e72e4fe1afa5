import type { Playground } from "../playground";
import type { Workspace } from "../state/workspace";
import { button, h } from "../ui/dom";
import { attempt } from "../ui/notices";

/** The "Open file" button. A file dropped anywhere on the page opens in the same way. */
export function fileOpener(playground: Playground, workspace: Workspace): HTMLElement {
  const open = async (file: File | undefined): Promise<void> => {
    if (!file) return;
    await attempt(`${file.name} could not be opened`, async () => {
      // One byte over the limit is enough for the core to refuse the file.
      const limit = await playground.engine.call("inputLimit");
      const bytes = new Uint8Array(await file.slice(0, limit + 1).arrayBuffer());
      workspace.create(await playground.engine.call("openFile", file.name, bytes));
    });
  };

  const input = h("input", { type: "file", hidden: true });
  input.addEventListener("change", async () => {
    await open(input.files?.[0]);
    input.value = "";
  });

  const onFiles = (type: "dragover" | "dragleave" | "drop", action?: (files: FileList) => void): void => {
    const handle = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      action?.(event.dataTransfer.files);
    };
    // Captured, because the editor would insert the file as text.
    addEventListener(type, handle, { capture: true });
  };
  onFiles("dragover");
  onFiles("dragleave");
  onFiles("drop", (files) => void open(files[0]));

  return h(
    "div",
    {},
    button("Open file", () => input.click()),
    input,
  );
}
