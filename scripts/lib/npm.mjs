// The npm development dependencies. Scripts import them only after `ensureNodeModules`.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "./lock.mjs";
import { ROOT, run, say } from "./process.mjs";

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

export async function ensureNodeModules() {
  await withLock(join(ROOT, "target/npm.lock"), () => {
    if (installedAsLocked()) return;
    say("installing the npm dependencies");
    // Not `npm ci`, which would empty node_modules under a running dev server.
    const args = ["install", "--no-save", "--include=dev", "--ignore-scripts", "--no-audit"];
    run("npm", args, { shell: process.platform === "win32" });
  });
}

export const VITE = join(ROOT, "node_modules/vite/bin/vite.js");
