/** The types that cross the wasm boundary. */
export type * from "../../web/pkg/gfxasm";
