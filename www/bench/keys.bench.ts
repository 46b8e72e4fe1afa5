import { expect, test } from "../tests/page";
import { goToLine, record, runs, source, timeTyping } from "./samples";

/** Lines that are errors while half typed, a label, a branch that comes before it, and slips. */
const TYPED = [
  "\nv_fma_f32 v1, -v1, s2, 1.0",
  "\ns_cbranch_scc0 .Lpast",
  "\nglobal_laod\b\b\boad_dword v2, v[4:5], off offset:16",
  "\n.Lpast:",
  "\n.set stride, 64 ; bytes",
  "\ns_load_dword s0, s[4:5], stride",
  "\ns_waitcnt vmcnt(0)\b\b1)",
].join("");

for (const count of [2_000, 100_000]) {
  test(`typing in ${count} lines`, async ({ app, page }, { project }) => {
    const lines = source().split("\n");
    const end = lines.findIndex((line, at) => at >= count && line.includes("End function"));
    await app.paste(lines.slice(0, end).join("\n"));
    await expect(page.locator(".head.column")).toHaveCount(3);

    const middle = lines.findIndex((line, at) => at >= count / 2 && line.startsWith("\tv_")) + 1;
    await goToLine(page, middle);
    await expect(app.hex(middle)).not.toHaveCount(0);

    const name = count.toLocaleString("en") + (project.name === "paced" ? " at 60 Hz" : "");
    const rounds = Array.from({ length: project.name === "paced" ? 1 : runs() }, (_, round) =>
      TYPED.replaceAll("past", `past${round}`),
    );
    record(name, ...(await timeTyping(page, rounds.join(""))));
    await expect(app.hex(middle + 1, "gfx900")).toHaveText("d1cb0001 23c80501");
    await expect(app.hex(middle + 2, "gfx900")).toHaveText("bf840002");
  });
}
