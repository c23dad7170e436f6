// Version 1 of .netvet.yaml opens whole.
import assert from "node:assert/strict";
import { test } from "node:test";
import { settings } from "netvet";
import { scratch } from "../support/command.mjs";
import { HEALTHY, MISTYPED } from "./inputs.mjs";
import { released } from "./surface.mjs";

const input = released("netvet.yaml");

test("the library reads every key", () => {
  const { options, exclude, strict } = settings({ input });
  assert.deepEqual([exclude, strict], [["vendor/"], true]);
  assert.deepEqual([options.kubernetesVersion, options.grouping], ["1.30", "one"]);
  assert.deepEqual(options.reserved, ["192.168.0.0/16", { cidr: "10.244.0.0/16", name: "office" }]);
  assert.deepEqual(options.rules, {
    "range-overlap": "note",
    "reserved-overlap": "warning",
    "special-range": "off",
    "duplicate-node-address": "error",
  });
});

test("the command obeys them", (t) => {
  const files = { ".netvet.yaml": input, "kubeadm.yaml": HEALTHY, "vendor/other.yaml": MISTYPED };
  const { status, stdout } = scratch(t, files).run([".", "--format=json"]);
  const { kubernetesVersion, findings } = JSON.parse(stdout);
  const faults = findings.filter(({ severity }) => severity !== "note");
  assert.deepEqual(
    faults.map(({ rule, severity }) => [rule, severity]),
    [["reserved-overlap", "warning"]],
  );
  assert.deepEqual([status, kubernetesVersion], [1, "1.30"]);
});
