// Brings the generated parts of the npm package up to date: the wasm and dist folders of each entry.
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
import { bundleCommand, bundleCommonJs, bundleDocuments } from "./bundle.mjs";
import { fingerprint } from "./fingerprint.mjs";
import { withLock } from "./lock.mjs";
import { compileModule, rustFingerprint } from "./module.mjs";
import { ensureNodeModules } from "./npm.mjs";
import { ROOT } from "./process.mjs";
import { step } from "./progress.mjs";

const STAMP = ".fingerprint";

/** All but `netvet/documents` and the command, which the playground does not need. */
export async function buildPackage() {
  await ensureNodeModules();
  await withLock(join(ROOT, "target/package"), async () => {
    await refresh("pkg/wasm", rustFingerprint(), (folder) => compileModule(folder, "whole"));
    await refresh("pkg/dist", fingerprint(bundleInputs()), (folder) =>
      step("building pkg/dist", () => bundleCommonJs(folder)),
    );
  });
}

export async function buildDocuments() {
  await ensureNodeModules();
  await withLock(join(ROOT, "target/package"), async () => {
    await refresh("pkg/documents/wasm", rustFingerprint(), (folder) =>
      compileModule(folder, "lean"),
    );
    const inputs = [...bundleInputs(), ...sourcesIn("pkg/documents")];
    await refresh("pkg/documents/dist", fingerprint(inputs), (folder) =>
      step("building pkg/documents/dist", () => bundleDocuments(folder)),
    );
  });
}

export async function buildCommand() {
  await ensureNodeModules();
  await withLock(join(ROOT, "target/package"), async () => {
    await refresh("pkg/command/wasm", rustFingerprint(), (folder) =>
      compileModule(folder, "command"),
    );
    const inputs = [...sourcesIn("pkg/command"), "scripts/lib/bundle.mjs"];
    await refresh("pkg/command/dist", fingerprint(inputs), (folder) =>
      step("building pkg/command/dist", () => bundleCommand(folder)),
    );
  });
}

const bundleInputs = () => [...sourcesIn("pkg"), "package.json", "scripts/lib/bundle.mjs"];

/** @param {string} entry The folder of an entry. */
function sourcesIn(entry) {
  const names = readdirSync(join(ROOT, entry)).filter(
    (name) => !/^(dist|documents|command)/.test(name),
  );
  return names.sort().map((name) => `${entry}/${name}`);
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
