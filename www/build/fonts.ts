/** Cuts the fonts down to the characters and weights that the page uses. Others come from the system. */

import { mkdir, readFile, writeFile } from "node:fs/promises";
import subsetFont from "subset-font";
import type { Plugin } from "vite";

/** theme.css takes the fonts from here. */
const DIRECTORY = "target/fonts";

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const CHARACTERS = `${ASCII}\u00a0±·×‹›…–’`;

/** The entries of the name table that give the licence. */
const LICENCE_NAMES = [13, 14];

export const fonts: Plugin = {
  name: "fonts",
  async buildStart() {
    await mkdir(DIRECTORY, { recursive: true });
    for (const [name, keepFeatures] of [
      ["inter", ["kern", "tnum"]],
      ["jetbrains-mono", []],
    ] as const) {
      const whole = await readFile(
        `node_modules/@fontsource-variable/${name}/files/${name}-latin-wght-normal.woff2`,
      );
      const options = {
        targetFormat: "woff2" as const,
        variationAxes: { wght: { min: 400, max: 700 } },
        preserveNameIds: LICENCE_NAMES,
        keepFeatures,
      };
      await writeFile(`${DIRECTORY}/${name}.woff2`, await subsetFont(whole, CHARACTERS, options));
    }
  },
};
