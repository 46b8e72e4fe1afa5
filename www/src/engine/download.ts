import url from "../../../web/pkg/gfxasm_bg.wasm?url";

/** The core's module. The page asks for it at once: a worker could not until its own script had arrived. */
export const moduleBytes: Promise<ArrayBuffer> = fetch(url).then((response) => {
  if (!response.ok) throw new Error(`the host answered ${response.status} for its module`);
  return response.arrayBuffer();
});
