// The npm development dependencies. Scripts import them only after `ensureNodeModules`.
import { cpSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./process.mjs";
import { runStep } from "./progress.mjs";

const MODULES = join(ROOT, "node_modules");

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));

function installedAsLocked() {
  const { packages } = readJson("package-lock.json");
  return Object.keys(packages[""].devDependencies).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    const locked = packages[`node_modules/${name}`].version;
    return existsSync(join(ROOT, manifest)) && readJson(manifest).version === locked;
  });
}

/** @param {string} cwd */
function install(cwd) {
  // Not `npm ci`, which would empty node_modules under a running dev server.
  const args = ["install", "--no-save", "--include=dev", "--ignore-scripts", "--no-audit"];
  // An npm that runs this script hands its own flags down through the environment.
  const own = ["--global=false", "--location=project", "--dry-run=false", "--prefix=."];
  const options = { cwd, shell: process.platform === "win32" };
  return runStep("installing the npm dependencies", "npm", [...args, ...own], options);
}

/** The lock is itself a dependency, so two first runs each install aside, and the faster wins. */
async function installAfresh() {
  const aside = join(ROOT, `node_modules.${process.pid}.staging`);
  for (const name of ["package.json", "package-lock.json"]) {
    cpSync(join(ROOT, name), join(aside, name));
  }
  await install(aside);
  if (!existsSync(MODULES)) renameSync(join(aside, "node_modules"), MODULES);
  rmSync(aside, { recursive: true });
}

export async function ensureNodeModules() {
  if (!existsSync(MODULES)) await installAfresh();
  else if (!installedAsLocked()) await install(ROOT);
}

export const VITE = join(ROOT, "node_modules/vite/bin/vite.js");
