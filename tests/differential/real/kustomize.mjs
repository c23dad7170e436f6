import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fail } from "../../../scripts/lib/process.mjs";

/** `{refused, reason}`, or `{built}` with the text of each root. */
export function kustomizeVerdict(bin, { files, roots }) {
  const folder = mkdtempSync(join(tmpdir(), "netvet-differential-"));
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    const built = [];
    for (const root of roots) {
      const args = ["build", "--reorder", "none", root];
      const { status, stdout, stderr, error } = spawnSync(join(bin, "kustomize"), args, {
        cwd: folder,
        encoding: "utf8",
      });
      if (error) fail(`could not run kustomize: ${error.message}`);
      if (status !== 0) return { refused: true, reason: stderr.replace(/^(#|Flag ).*\n/gm, "") };
      built.push(stdout);
    }
    return { refused: false, built };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
