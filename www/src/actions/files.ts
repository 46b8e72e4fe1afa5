import type { NamedFile, Snapshot } from "../core";
import type { Engine } from "../engine/engine";
import type { Playground } from "../playground";
import type { Workspace } from "../state/workspace";
import { button, count, h } from "../ui/dom";
import { attempt, confirm } from "../ui/notices";
import { chooseKernel } from "./kernels";

/** The "Open file" button. Files dropped anywhere on the page open in the same way. */
export function fileOpener(playground: Playground, workspace: Workspace): HTMLElement {
  const { engine } = playground;
  const again = button("Kernels", () => chooseAgain?.(), { hidden: true });
  let chooseAgain: (() => void) | undefined;

  const openOne = async (file: NamedFile): Promise<void> => {
    chooseAgain = await openFile(engine, file, (snapshot) => workspace.create(snapshot));
    again.hidden = !chooseAgain;
  };

  const open = async (list: FileList | null): Promise<void> => {
    const given = [...(list ?? [])];
    if (given.length === 0) return;
    await attempt(`${given.length > 1 ? "The files" : given[0]?.name} could not be opened`, async () => {
      const files = await readFiles(engine, given);
      const main = files[(await engine.call("mainFile", files)) ?? -1];
      if (main) await openOne(main);
      const kept = main ? [] : playground.files.filter((old) => files.every(({ name }) => name !== old.name));
      const others = files.length - (main ? 1 : 0);
      playground.setFiles(others > 0 ? [...kept, ...files] : []);
      if (others === 0) return;
      const opened = main ? `Opened ${main.name}. ` : "";
      confirm(
        `${opened}The text can include ${count(others, "more file")}, which links and drafts do not hold.`,
      );
    });
  };

  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", async () => {
    await open(input.files);
    input.value = "";
  });

  const onFiles = (type: "dragover" | "dragleave" | "drop", action?: (files: FileList) => void): void => {
    const handle = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const isForOther = event.target instanceof Element && event.target.closest("[data-takes-files]");
      document.body.classList.toggle("dropping", type === "dragover" && !isForOther);
      if (isForOther) return;
      event.stopPropagation();
      action?.(event.dataTransfer.files);
    };
    // Captured, because the editor would insert the file as text.
    addEventListener(type, handle, { capture: true });
  };
  onFiles("dragover");
  onFiles("dragleave");
  onFiles("drop", (files) => void open(files));

  return h(
    "div.opener",
    {},
    button("Open file", () => input.click()),
    again,
    input,
  );
}

export async function readFiles(engine: Engine, files: File[]): Promise<NamedFile[]> {
  // One byte over the limit is enough for the core to refuse a file.
  const limit = await engine.call("inputLimit");
  if (files.length > 1 && files.reduce((sum, { size }) => sum + size, 0) > limit) {
    throw new Error(`together they are too large: the limit is ${limit / 2 ** 20} MiB`);
  }
  const one = async (file: File): Promise<NamedFile> => ({
    name: file.name,
    bytes: new Uint8Array(await file.slice(0, limit + 1).arrayBuffer()),
  });
  return Promise.all(files.map(one));
}

/** Hands a file's text to `take`. If it has several kernels, offers those, and returns a way to offer them again. */
export async function openFile(
  engine: Engine,
  { name, bytes }: NamedFile,
  take: (snapshot: Snapshot) => void,
): Promise<(() => void) | undefined> {
  const objects = await engine.call("listObjects", bytes);
  const openObject = async (index: number, symbol?: string): Promise<void> =>
    take(await engine.call("openObject", bytes, index, symbol));
  const hasChoice = objects.length > 1 || objects.some(({ kernels }) => kernels.length > 1);
  if (objects.length === 0) take(await engine.call("openFile", name, bytes));
  else if (!hasChoice) await openObject(0);
  if (!hasChoice) return undefined;
  const choose = (): void =>
    chooseKernel(name, objects, (index, symbol) => {
      void attempt(`${name} could not be opened`, () => openObject(index, symbol));
    });
  choose();
  return choose;
}
