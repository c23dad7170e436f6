// Brings the generated parts of the npm package, pkg/wasm and pkg/dist, up to date.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { bundleCommonJs } from "./bundle.mjs";
import { fingerprint } from "./fingerprint.mjs";
import { withLock } from "./lock.mjs";
import { compileModule, MODULE_INPUTS } from "./module.mjs";
import { ensureNodeModules } from "./npm.mjs";
import { ROOT, say } from "./process.mjs";

const GZIP_BUDGET = 250_000;
const STAMP = ".fingerprint";

export async function buildPackage() {
  await ensureNodeModules();
  await withLock(join(ROOT, "target/package.lock"), async () => {
    if (await refresh("pkg/wasm", MODULE_INPUTS, compileModule)) saySize();
    await refresh("pkg/dist", bundleInputs(), bundleCommonJs);
  });
}

function gzippedSize() {
  return gzipSync(readFileSync(join(ROOT, "pkg/wasm/netvet_bg.wasm")), { level: 9 }).length;
}

export function saySize() {
  const size = gzippedSize();
  const verdict = size > GZIP_BUDGET ? "OVER the budget of" : "budget";
  say(`the module is ${(size / 1000).toFixed(1)} KB gzipped (${verdict} ${GZIP_BUDGET / 1000} KB)`);
}

function bundleInputs() {
  const sources = readdirSync(join(ROOT, "pkg")).filter((name) => !name.startsWith("dist"));
  return [...sources.sort().map((name) => `pkg/${name}`), "package.json", "scripts/lib/bundle.mjs"];
}

/**
 * Rebuilds `folder` if its inputs have changed, and says whether it did. The build goes to the
 * side and each file is renamed into place, so a reader never sees one missing or half written.
 * @param {string} folder
 * @param {string[]} inputs
 * @param {(folder: string) => Promise<void>} build
 */
async function refresh(folder, inputs, build) {
  const live = join(ROOT, folder);
  const stamp = join(live, STAMP);
  const wanted = fingerprint(inputs);
  const stampFor = () => `${wanted} ${readdirSync(live).sort()}\n`;
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === stampFor()) return false;

  say(`building ${folder}`);
  // Beside the live folder, since a rename cannot cross file systems.
  const staging = `${live}.staging`;
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging, { recursive: true });
  await build(staging);

  mkdirSync(live, { recursive: true });
  writeFileSync(stamp, "");
  const built = readdirSync(staging);
  const obsolete = readdirSync(live).filter((name) => name !== STAMP && !built.includes(name));
  for (const name of built) renameSync(join(staging, name), join(live, name));
  for (const name of obsolete) rmSync(join(live, name), { recursive: true });
  rmSync(staging, { recursive: true });
  writeFileSync(stamp, stampFor());
  return true;
}
