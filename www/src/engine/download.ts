/** A wasm module. The page asks for it: a worker could not until its own script had arrived. */
export async function download(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the host answered ${response.status} for its module`);
  return response.arrayBuffer();
}
