import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fail } from "../../../scripts/lib/process.mjs";
import { UNIT } from "../terragrunt/units.mjs";

/** `{values}`, the outputs of the applied unit, or `{refused, reason}`. Its module has no provider. */
export function terragruntVerdict(bin, { files }) {
  const root = mkdtempSync(join(tmpdir(), "netvet-differential-"));
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), text);
    }
    const env = { HOME: root, PATH: `${bin}:/usr/bin:/bin`, CHECKPOINT_DISABLE: "1" };
    const args = ["run", "--non-interactive", "--no-color", "--", "apply", "-auto-approve"];
    const options = { cwd: join(root, UNIT), env, encoding: "utf8" };
    const { status, stderr, error } = spawnSync(join(bin, "terragrunt"), args, options);
    if (error) fail(`could not run terragrunt: ${error.message}`);
    if (status !== 0) return { refused: true, reason: stderr };
    const state = readdirSync(root, { recursive: true }).find((path) => path.endsWith(".tfstate"));
    const { outputs } = JSON.parse(readFileSync(join(root, state), "utf8"));
    const values = Object.entries(outputs).map(([name, { value }]) => [name, value]);
    return { values: Object.fromEntries(values) };
  } finally {
    rmSync(root, { recursive: true });
  }
}
