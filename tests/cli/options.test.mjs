import assert from "node:assert/strict";
import { test } from "node:test";
import { scratch } from "../support/command.mjs";
import { HEALTHY, HOST_BITS, node, OVERLAPPING } from "../support/specs.mjs";

const ROUTES = "default via 10.244.3.1 dev eth0\n10.244.3.0/24 dev eth0 proto kernel scope link\n";
const json = JSON.stringify;

test("--reserved takes ranges, and files of `ip route` output", (t) => {
  const { run } = scratch(t, { "a.yaml": HEALTHY, "routes.txt": ROUTES });
  assert.equal(run(["a.yaml", "--reserved", "192.168.0.0/16"]).status, 0);
  assert.equal(run(["a.yaml", "--reserved=10.244.3.0/24", "--reserved=fd00::/8"]).status, 1);
  assert.match(run(["a.yaml", "--reserved", "routes.txt"]).stdout, /^error.*10\.244\.3\.0\/24/);
  assert.equal(run(["a.yaml", "--reserved", "-"], { input: ROUTES }).status, 1);
  assert.match(
    run(["a.yaml", "--reserved", "-"], { input: "" }).stderr,
    /--reserved -: it is empty/,
  );
});

test("one line says when the site's network was not known", (t) => {
  const { run } = scratch(t, { "a.yaml": HEALTHY });
  assert.match(run(["a.yaml"]).stdout, /^Not checked against the site's own network.*\.$/m);
  assert.doesNotMatch(run(["a.yaml", "--reserved=192.168.0.0/16"]).stdout, /Not checked/);
});

test("a fault in the --old file is shown there, and what was not compared is named", (t) => {
  const { run } = scratch(t, {
    "old.yaml": "a: 1\nb: [\n",
    "new.json": json(node("a", "10.244.1.0/24")),
  });
  const { stdout } = run(["new.json", "--old=old.yaml"]);
  assert.match(stdout, /--> old\.yaml:2:4.*\n.*\n2 \| b: \[/);
  assert.match(stdout, /not-compared.*Node\/a.*Compared 0 documents/s);
});

test("--old makes it an update", (t) => {
  const { run } = scratch(t, {
    "old.json": json(node("a", "10.244.0.0/24")),
    "new.json": json(node("a", "10.244.1.0/24")),
  });
  assert.equal(run(["new.json"]).status, 0);
  assert.equal(run(["new.json", "--old", "new.json"]).status, 0);
  assert.match(run(["new.json", "--old", "old.json"]).stdout, /refused by: kube-apiserver/);
});

test("--kubernetes-version picks the verdict", (t) => {
  const { run } = scratch(t, { "n.json": json(node("a", "10.244.01.0/24")) });
  const refusal = /refused by: kube-apiserver/;
  assert.doesNotMatch(run(["n.json", "--kubernetes-version=1.34"]).stdout, refusal);
  assert.match(run(["n.json", "--kubernetes-version=1.36"]).stdout, refusal);
});

test("--grouping decides which documents are compared", (t) => {
  const { run } = scratch(t, {
    "a/n.json": json(node("a", "10.244.0.0/24")),
    "b/n.json": json(node("b", "10.244.0.0/24")),
  });
  assert.equal(run([".", "--grouping=one"]).status, 1);
  assert.equal(run([".", "--grouping=none"]).status, 0);
});

test("the nearest .netvet.yaml applies, and flags add to it or override it", (t) => {
  const { run, json, path } = scratch(t, {
    ".netvet.yaml": "version: 1\nreserved: [10.244.0.0/20]\nkubernetesVersion: '1.31'\n",
    "deep/er/a.yaml": HEALTHY,
    "lab/.netvet.yaml": "version: 1\nstrict: true\n",
    "lab/a.yaml": HEALTHY,
    "lab/odd.yaml": HOST_BITS,
  });
  assert.equal(run(["a.yaml"], { cwd: path("deep/er") }).status, 1);
  assert.equal(run(["-"], { input: HEALTHY }).status, 1);
  assert.equal(run(["lab/a.yaml"]).status, 0);
  assert.equal(run(["lab/odd.yaml"]).status, 1);
  assert.equal(json(["deep"]).kubernetesVersion, "1.31");
  const report = json(["deep", "--kubernetes-version=1.33", "--reserved=10.96.0.0/24"]);
  assert.equal(report.kubernetesVersion, "1.33");
  assert.equal(report.summary.errors, 2);
});

test("settings exclude files from a folder, and set a rule's level", (t) => {
  const { json } = scratch(t, {
    ".netvet.yaml": "version: 1\nexclude: [/sub/vendor]\nrules: {range-overlap: note}\n",
    "sub/a.yaml": OVERLAPPING,
    "sub/vendor/b.yaml": OVERLAPPING,
  });
  const found = json(["sub"]).findings.map(({ file, severity }) => [file, severity]);
  assert.deepEqual(found, [["sub/a.yaml", "note"]]);
});

test("a faulty .netvet.yaml stops the run, and is named", (t) => {
  const files = { ".netvet.yaml": "version: 1\nreservd: []\n", "a.yaml": HEALTHY };
  const { status, stderr } = scratch(t, files).run(["a.yaml"]);
  assert.match(stderr, /cannot use \.netvet\.yaml: .*reservd/);
  assert.equal(status, 2);
});
