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
import { bundleCommonJs } from "./bundle.mjs";
import { fingerprint } from "./fingerprint.mjs";
import { withLock } from "./lock.mjs";
import { compileModule, rustFingerprint } from "./module.mjs";
import { ensureNodeModules } from "./npm.mjs";
import { ROOT } from "./process.mjs";
import { step } from "./progress.mjs";

const STAMP = ".fingerprint";

export async function buildPackage() {
  await ensureNodeModules();
  await withLock(join(ROOT, "target/package"), async () => {
    await refresh("pkg/wasm", rustFingerprint(), compileModule);
    await refresh("pkg/dist", fingerprint(bundleInputs()), (folder) =>
      step("building pkg/dist", () => bundleCommonJs(folder)),
    );
  });
}

function bundleInputs() {
  const sources = readdirSync(join(ROOT, "pkg")).filter((name) => !name.startsWith("dist"));
  return [...sources.sort().map((name) => `pkg/${name}`), "package.json", "scripts/lib/bundle.mjs"];
}

/**
 * Rebuilds `folder` unless it is stamped with the `wanted` fingerprint. The build goes to the
 * side and each file is renamed into place, so a reader never sees one missing or half written.
 * @param {string} folder
 * @param {string} wanted
 * @param {(folder: string) => Promise<void>} build
 */
async function refresh(folder, wanted, build) {
  const live = join(ROOT, folder);
  const stamp = join(live, STAMP);
  const stampFor = () => `${wanted} ${readdirSync(live).sort()}\n`;
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === stampFor()) return;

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
}
