// Whole sessions, as the user sees them. `UPDATE=1 npm test -- cli` rewrites the files in snapshots/.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { scratch } from "../support/command.mjs";
import { HEALTHY, kubeadm, OVERLAPPING } from "../support/specs.mjs";

const NODE = `apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  addresses:
    - { type: InternalIP, address: 192.168.10.21 }
`;

const pool = (addresses) => `apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: lan
spec:
  addresses: [${addresses}]
`;

const SESSIONS = {
  healthy: {
    files: { "kubeadm.yaml": HEALTHY, "node.yaml": NODE },
    commands: ["check .", "describe ."],
  },
  overlap: {
    files: { "kubeadm.yaml": OVERLAPPING },
    commands: ["check .", "fix . --unsafe", "check ."],
  },
  refused: {
    files: { "kubeadm.yaml": kubeadm("10.244.0.0/25", "10.96.0.0/255.240.0.0") },
    commands: ["check kubeadm.yaml"],
  },
  "guessed-join": {
    files: {
      "metal/kubeadm.yaml": HEALTHY,
      "apps/pool.yaml": pool("10.244.0.10-10.244.0.20"),
    },
    commands: ["check .", "check . --strict"],
  },
  "script-variable": {
    files: {
      "lab.env": "PODS=10.96.0.0/16\n",
      "up.sh": ". ./lab.env\nkubeadm init --pod-network-cidr=$PODS\n",
    },
    commands: ["check ."],
  },
  unknown: {
    files: {
      "kubeadm.yaml": kubeadm("'{{ pods }}'"),
      "platform.yaml": "kind: Platform\nspec:\n  podCIDR: 10.42.0.0/16\n",
    },
    commands: ["check ."],
  },
  explain: { files: {}, commands: ["explain cluster-dns", "explain dns"] },
};

for (const [name, { files, commands }] of Object.entries(SESSIONS)) {
  test(`the session ${name} reads as its snapshot`, (t) => {
    const { run } = scratch(t, files);
    const transcripts = commands.map((command) => {
      const { stdout, stderr, status } = run(command.split(" "));
      return `$ netvet ${command}\n${stdout}${stderr.replace(/^(?=.)/gm, "[stderr] ")}[exit ${status}]\n`;
    });
    const snapshot = new URL(`snapshots/${name}.txt`, import.meta.url);
    if (process.env.UPDATE) writeFileSync(snapshot, transcripts.join("\n"));
    assert.equal(transcripts.join("\n"), readFileSync(snapshot, "utf8").replaceAll("\r", ""));
  });
}
