import { readFileSync } from "node:fs";
import { expect, FMA, test } from "../tests/page";
import { goToLine, record, runs, setting, source, timeTyping } from "./samples";

const WORDS = "d1cb0001 23c80501";

function dwordLines(): string[] {
  const code = readFileSync(setting("CODE"));
  return Array.from({ length: code.length / 4 }, (_, at) =>
    code
      .readUInt32LE(4 * at)
      .toString(16)
      .padStart(8, "0"),
  );
}

/** No directives and no symbols, so that the processor has to be detected. */
function bareLines(): string[] {
  return source()
    .split("\n")
    .filter((line) => /^\t[a-z]/.test(line) && !/@|\.L|_Z/.test(line));
}

const FORMS = [
  { form: "bare instructions", lines: bareLines, typed: FMA },
  { form: "hex", lines: dwordLines, typed: WORDS },
  { form: "a listing", lines: () => readFileSync(setting("LISTING"), "utf8").split("\n"), typed: FMA },
];

for (const { form, lines, typed } of FORMS) {
  for (const count of [2_000, 100_000]) {
    test(`typing in ${count} lines of ${form}`, async ({ app, page }) => {
      await app.paste(lines().slice(0, count).join("\n"));
      await goToLine(page, count / 2);
      // If the line before ends inside an instruction, the first copy completes that.
      record(
        `${count.toLocaleString("en")} lines of ${form}`,
        ...(await timeTyping(page, `\n${typed}`.repeat(runs()))),
      );
      await expect(app.cells(count / 2 + 2, "gfx900").first()).toContainText(form === "hex" ? FMA : WORDS);
    });
  }
}
