// The command on one small file, as a whole process.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { KUBEADM } from "./documents.mjs";
import { NATIVE, race, row, runProcess, UNDER_NODE } from "./race.mjs";

/** @param {string} folder */
export function wholeProcess(folder) {
  const file = join(folder, "kubeadm.yaml");
  writeFileSync(file, KUBEADM);
  const check = () => runProcess([NATIVE, "check", file]);
  const [native, underNode, bare] = race(
    { rounds: 41 },
    check,
    () => runProcess([...UNDER_NODE, "check", file]),
    () => runProcess([process.execPath, "-e", "0"]),
  );
  row("under Node, one file", "`node -e 0`", [underNode, bare], 3.3);
  row("native, one file", "`node -e 0`", [native, bare], 0.25);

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
