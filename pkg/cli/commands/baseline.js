import { writeFileSync } from "node:fs";
import { baseline } from "../../index.js";
import { attempt, EXIT } from "../failure.js";
import { loadInput } from "../input/sources.js";
import { printable } from "../output/escape.js";
import { count } from "../output/layout.js";
import { print } from "../output/stream.js";

/** @param {import("../arguments.js").Invocation} invocation */
export async function run(invocation) {
  const flags = { ...invocation.flags, "no-baseline": true };
  const { sources, baselinePath } = await loadInput({ ...invocation, flags });
  const { version, findings } = baseline(sources);
  // One finding a line, so that the file reviews and merges well.
  const lines = findings.map((finding) => `\n  ${JSON.stringify(finding)}`).join(",");
  const text = `{"version": ${version}, "findings": [${lines}\n]}\n`;
  attempt(`write ${baselinePath}`, () => writeFileSync(baselinePath, text));
  print([`Wrote ${count(findings.length, "finding")} to ${printable(baselinePath)}.`]);
  return EXIT.clean;
}
