import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fail } from "../../../scripts/lib/process.mjs";

/** Runs `helm` or `helmfile` on files of the generator's: `{rendered}` or `{refused, reason}`. */
export function renderedBy(program, bin, { files, args, hidden = {}, env = {} }) {
  const cwd = mkdtempSync(join(tmpdir(), "netvet-differential-"));
  try {
    for (const [name, text] of Object.entries({ ...files, ...hidden })) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    const { status, stdout, stderr, error } = spawnSync(join(bin, program), args, {
      cwd,
      env: { ...env, HOME: cwd, PATH: bin, HELMFILE_UPGRADE_NOTICE_DISABLED: "1" },
      encoding: "utf8",
    });
    if (error) fail(`could not run ${program}: ${error.message}`);
    return status === 0 ? { rendered: stdout } : { refused: true, reason: stderr.slice(-400) };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
