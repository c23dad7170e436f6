import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** `{refused, reason?, warnings}` from `kubeadm config validate`. */
export function kubeadmVerdict(bin, { text }) {
  const folder = mkdtempSync(join(tmpdir(), "netvet-differential-"));
  const file = join(folder, "kubeadm.yaml");
  writeFileSync(file, text);
  const args = ["config", "validate", "--config", file];
  const { status, stderr, error } = spawnSync(join(bin, "kubeadm"), args, { encoding: "utf8" });
  rmSync(folder, { recursive: true });
  if (status === null) throw error ?? new Error("kubeadm was killed");

  const lines = stderr.split("\n").filter((line) => line && !/^[IW]\d{4} |--v=5/.test(line));
  return { refused: status !== 0, reason: lines.join(" ") || undefined, warnings: [] };
}
