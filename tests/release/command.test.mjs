// A script written against the released command keeps working.
import assert from "node:assert/strict";
import { test } from "node:test";
import { scratch } from "../support/command.mjs";
import { HEALTHY, MISTYPED, OVERLAPPING } from "./inputs.mjs";
import { flagsOf, released } from "./surface.mjs";

const FILES = {
  "healthy.yaml": HEALTHY,
  "overlapping.yaml": OVERLAPPING,
  "mistyped.yaml": MISTYPED,
  "routes.txt": "10.244.0.0/24 dev eth0 proto kernel scope link src 10.244.0.7\n",
  "lenient/.netvet.yaml": "version: 1\nrules: { range-overlap: warning }\n",
  "lenient/kubeadm.yaml": OVERLAPPING,
};

const READING = "--kubernetes-version 1.34 --reserved 192.168.0.0/16 --old healthy.yaml --strict";

const STATUSES = {
  0: [
    "healthy.yaml",
    "lenient",
    "-",
    `check ${READING} --grouping auto --color always --format text healthy.yaml`,
    `fix ${READING} --grouping one --color never --format json healthy.yaml`,
    `describe ${READING} --grouping none --color auto --format json healthy.yaml`,
    `allocate ${READING} --format json healthy.yaml`,
    "fix --unsafe overlapping.yaml",
    "fix --diff healthy.yaml",
    "suggest --nodes 9 --pods-per-node 60 --services 99 --families ipv6,ipv4 --format json",
    "explain",
    "explain range-overlap --format json",
    "call",
    "-h",
    "-V",
    "--version",
  ],
  1: [
    "overlapping.yaml",
    "--strict lenient",
    "--reserved 10.244.0.0/16 healthy.yaml",
    "--reserved routes.txt healthy.yaml",
    "--format json mistyped.yaml",
    "--format sarif mistyped.yaml",
    "--format github mistyped.yaml",
    "fix overlapping.yaml",
    "fix --unsafe --diff overlapping.yaml",
    "describe overlapping.yaml",
    "allocate overlapping.yaml",
  ],
  2: ["absent.yaml", "--no-such-flag healthy.yaml", "explain no-such-rule", "suggest"],
};

for (const [command, flags] of Object.entries(JSON.parse(released("surface.json")).flags)) {
  test(`netvet ${command} keeps its flags`, () => {
    const now = flagsOf(command);
    assert.deepEqual(
      flags.filter((flag) => !now.includes(flag)),
      [],
    );
  });
}

for (const [expected, lines] of Object.entries(STATUSES)) {
  for (const line of lines) {
    test(`netvet ${line} exits ${expected}`, (t) => {
      const { status, stderr } = scratch(t, FILES).run(line.split(" "), { input: HEALTHY });
      assert.equal(status, Number(expected), stderr);
    });
  }
}
