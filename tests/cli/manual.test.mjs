// The manual's transcripts are the snapshots of the command's output.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, scratch } from "../support/command.mjs";
import { OVERLAPPING } from "../support/specs.mjs";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const MANUAL = read("docs/command.md");
const FILES = { "kubeadm.yaml": OVERLAPPING, "examples/pools.yaml": read("examples/pools.yaml") };

for (const command of ["kubeadm.yaml", "describe", "allocate", "suggest"]) {
  test(`the transcript of \`netvet ${command}\` is true, and fits 80 columns`, (t) => {
    const transcript = new RegExp(`^\\$ netvet (${command}.*)\n([^]*?)^\`\`\`$`, "m");
    const [, args, shown] = transcript.exec(MANUAL);
    const { stdout } = scratch(t, FILES).run(args.split(" "));
    const runs = shown.split(/^\.\.\.\n/m).map((run) => run.replace(/\W/g, "\\$&"));
    assert.match(stdout, new RegExp(`^${runs.join("[^]*")}$`));
    assert.doesNotMatch(stdout.replace(/^error.*/, ""), /.{81}/);
  });
}

test("the manual's settings file is accepted", (t) => {
  const [, settings] = /```yaml\n(version: 1.*?)```/s.exec(MANUAL);
  const { json } = scratch(t, { ...FILES, ".netvet.yaml": settings });
  const { kubernetesVersion, findings } = json(["kubeadm.yaml"]);
  assert.deepEqual([kubernetesVersion, findings[0].severity], ["1.34", "warning"]);
});
