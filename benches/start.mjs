// The command on one small file, as a whole process.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { KUBEADM } from "./documents.mjs";
import { COMMAND, race, row, runProcess } from "./race.mjs";

/** @param {string} folder */
export function wholeProcess(folder) {
  const file = join(folder, "kubeadm.yaml");
  writeFileSync(file, KUBEADM);
  const check = () => runProcess([process.execPath, COMMAND, "check", file]);
  row(
    "`netvet check`, whole process",
    "`node -e 0`",
    race({ rounds: 41 }, check, () => runProcess([process.execPath, "-e", "0"])),
    2,
  );

  // In a network namespace of its own, kubeadm can reach nothing.
  const kubeadm = [
    "unshare",
    "-rn",
    process.env.KUBEADM ?? "kubeadm",
    "config",
    "validate",
    "--config",
    file,
  ];
  if (spawnSync(kubeadm[0], kubeadm.slice(1)).status === 0) {
    row(
      "the same",
      "`kubeadm config validate`",
      race({ rounds: 21 }, check, () => runProcess(kubeadm)),
      null,
    );
  } else {
    console.log(
      "| the same | | kubeadm: not measured; put it on the PATH, or its path in KUBEADM | | |",
    );
  }
}
