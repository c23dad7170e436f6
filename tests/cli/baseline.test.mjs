import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { scratch } from "../support/command.mjs";
import { HEALTHY, OVERLAPPING } from "../support/specs.mjs";

const BASELINE = ".netvet-baseline.json";

function adopted(t) {
  const project = scratch(t, { "metal/kubeadm.yaml": OVERLAPPING });
  assert.equal(project.run(["."]).status, 1);
  assert.equal(project.run(["baseline", "."]).stdout, `Wrote 1 finding to ${BASELINE}.\n`);
  return project;
}

test("a baseline hides old findings as lines move, and says that it does", (t) => {
  const { run, path } = adopted(t);
  const moved = `# A new comment.\n\n${OVERLAPPING}`.replaceAll("\n", "\r\n");
  writeFileSync(path("metal/kubeadm.yaml"), moved);
  const { status, stdout } = run(["--strict", "."]);
  assert.equal(status, 0);
  assert.match(stdout, /No new faults.*\nNot listed: 1 finding in the baseline/);
  assert.equal(run(["--no-baseline", "."]).status, 1);
});

test("a new finding fails, even a copy of an old one", (t) => {
  const { json, path } = adopted(t);
  writeFileSync(path("metal/kubeadm.yaml"), `${OVERLAPPING}---\n${OVERLAPPING}`);
  writeFileSync(path("metal/new.yaml"), OVERLAPPING);
  const { findings, summary } = json(["."]);
  assert.deepEqual(
    findings.map(({ file }) => file),
    ["metal/kubeadm.yaml", "metal/new.yaml"],
  );
  assert.equal(summary.inBaseline, 1);
});

test("it holds from any folder, and by any spelling of the paths", (t) => {
  const { run, path, folder } = adopted(t);
  assert.equal(run(["kubeadm.yaml"], { cwd: path("metal") }).status, 0);
  assert.equal(run([folder], { cwd: "/" }).status, 0);
});

test("a later version, or a damaged file, is refused and can be written again", (t) => {
  const { run, path } = adopted(t);
  const written = readFileSync(path(BASELINE), "utf8");
  for (const [text, cause] of [
    [written.replace('"version": 2', '"version": 3'), /needs a newer netvet/],
    [written.slice(0, -5), /cannot use \.netvet-baseline\.json/],
  ]) {
    writeFileSync(path(BASELINE), text);
    const { status, stderr } = run(["."]);
    assert.deepEqual([status, cause.test(stderr)], [2, true], stderr);
  }
  run(["baseline", "."]);
  assert.equal(readFileSync(path(BASELINE), "utf8"), written);
});

test("a baseline of one folder keeps the entries of the others", (t) => {
  const { run, path } = scratch(t, { "a/k.yaml": OVERLAPPING, "b/k.yaml": OVERLAPPING });
  run(["baseline", "."]);
  writeFileSync(path("a/k.yaml"), HEALTHY);
  assert.equal(run(["baseline", "a"]).stdout, `Wrote 1 finding to ${BASELINE}.\n`);
  assert.equal(run(["b"]).status, 0);
});
