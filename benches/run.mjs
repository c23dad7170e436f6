// `npm run bench [-- PART...]`: each figure beside its peer.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ensureChromium } from "../scripts/lib/browsers.mjs";
import { fail } from "../scripts/lib/process.mjs";
import { CEILINGS, gzippedSize } from "../scripts/lib/size.mjs";
import { buildPlayground } from "../scripts/lib/steps.mjs";
import { dumps, smallFiles } from "./documents.mjs";
import { fleets } from "./fleets.mjs";
import { printLimits } from "./limits.mjs";
import { unrelatedData } from "./memory.mjs";
import { playbooks } from "./playbooks.mjs";
import { row, size } from "./race.mjs";
import { repositories } from "./repository.mjs";
import { wholeProcess } from "./start.mjs";
import { terraform } from "./terraform.mjs";

/** @type {Record<string, (folder: string) => unknown>} The last two print tables of their own. */
const PARTS = {
  size: sizes,
  start: wholeProcess,
  documents: smallFiles,
  repositories,
  playbooks,
  memory: unrelatedData,
  playground: () => runApart("playground"),
  terraform,
  fleets,
  dumps,
  limits: printLimits,
  engines() {
    console.log();
    runApart("engines");
  },
};

function sizes() {
  for (const { name, path, ceiling } of CEILINGS) {
    row(`${name}, gzipped`, "the ceiling", [gzippedSize(path), ceiling], 1, size);
  }
}

/** @param {string} part */
function runApart(part) {
  const { status } = spawnSync(process.execPath, [`benches/${part}.mjs`], { stdio: "inherit" });
  if (status !== 0) throw new Error(`the ${part} could not be measured`);
}

const { values, positionals } = parseArgs({
  options: { "no-engines": { type: "boolean" } },
  allowPositionals: true,
});
const unknown = positionals.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) fail(`no part "${unknown}": choose from ${Object.keys(PARTS).join(", ")}`);
const parts = Object.keys(PARTS)
  .filter((part) => positionals.length === 0 || positionals.includes(part))
  .filter((part) => !(part === "engines" && values["no-engines"]));

if (parts.includes("playground")) {
  await ensureChromium();
  await buildPlayground();
}
const folder = mkdtempSync(join(tmpdir(), "netvet-bench-"));
try {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}\n`);
  console.log("| work | netvet | peer | ratio | target |\n| --- | --- | --- | --- | --- |");
  for (const part of parts) PARTS[part](folder);
} finally {
  rmSync(folder, { recursive: true });
}
