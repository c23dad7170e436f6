// Runs the built command in a scratch folder.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "pkg/bin/netvet.cjs");

/** `{ status, stdout, stderr }`. The options are those of `spawnSync`. */
export function netvet(args, options) {
  const defaults = { encoding: "utf8", timeout: 120_000, maxBuffer: 1 << 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    ...defaults,
    ...options,
  });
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
