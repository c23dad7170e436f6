// Runs the built command in a scratch folder: the native program that NETVET names, or else the package's.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const UNDER_NODE = [process.execPath, join(ROOT, "pkg/bin/netvet.cjs")];
export const NATIVE = process.env.NETVET ? resolve(ROOT, process.env.NETVET) : undefined;
/** For the tests that compare them. */
export const BUILDS = { native: [NATIVE ?? join(ROOT, "dist/netvet")], "under Node": UNDER_NODE };

/** The first two arguments of `spawn` and its kin. */
export function commandLine(args) {
  const [program, ...start] = NATIVE ? [NATIVE] : UNDER_NODE;
  return [program, [...start, ...args]];
}

/** `{ status, stdout, stderr }`. The options are those of `spawnSync`. */
export function netvet(args, options) {
  const defaults = { encoding: "utf8", timeout: 120_000, maxBuffer: 1 << 28 };
  const { status, stdout, stderr } = spawnSync(...commandLine(args), { ...defaults, ...options });
  return { status, stdout, stderr };
}

/** A folder that holds `files` (name to content) until the test `t` ends. */
export function scratch(t, files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "netvet-")));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const run = (args, options) => netvet(args, { cwd: folder, ...options });
  return {
    folder,
    run,
    path: (name) => join(folder, name),
    json: (args, options) => JSON.parse(run([...args, "--format=json"], options).stdout),
  };
}
