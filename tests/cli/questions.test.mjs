import assert from "node:assert/strict";
import { test } from "node:test";
import { scratch } from "../support/command.mjs";
import { HEALTHY, OVERLAPPING } from "../support/specs.mjs";

test("inventory --find names the holder, and exits 1 if there is none", (t) => {
  const { run } = scratch(t, { "k.yaml": HEALTHY });
  const { status, stdout } = run(["inventory", "--find", "10.244.3.4", "."]);
  assert.match(stdout, /^10\.244\.0\.0\/16 +pod range .* k\.yaml:4\n$/m);
  assert.deepEqual([status, run(["inventory", "--find", "192.0.2.1", "."]).status], [0, 1]);
});

test("a name stays text in a spreadsheet, and NetBox gets its headings", (t) => {
  const { run } = scratch(t, { "k.yaml": `${HEALTHY}clusterName: "=1+1;@A1"\n` });
  assert.match(run(["inventory", "--format=csv", "."]).stdout, /,pod range,'=1\+1;'@A1,/);
  assert.match(
    run(["inventory", "--format=netbox", "."]).stdout,
    /^prefix,status,description\n10\.96\.0\.0\/12,active,service range of /,
  );
});

test("free prints one a line, and exits 1 if there are too few", (t) => {
  const { run } = scratch(t, { "k.yaml": HEALTHY });
  const { status, stdout } = run([
    "free",
    "--within=10.244.0.0/15",
    "--size=/16",
    "--count=2",
    ".",
  ]);
  assert.deepEqual([status, stdout], [1, "10.245.0.0/16\n"]);
});

test("the settings name a CSV file, from their own folder", (t) => {
  const { run, path } = scratch(t, {
    ".netvet.yaml": "version: 1\nreserved: [site/ipam.csv]\n",
    "site/ipam.csv": "prefix,description\n10.244.8.0/24,Printers\n",
    "a/k.yaml": HEALTHY,
  });
  assert.match(run(["."], { cwd: path("a") }).stdout, /^error\[reserved-overlap\].*Printers/);
});

test("gitlab's fingerprints differ between findings, and outlast a moved line", (t) => {
  const report = (text) =>
    JSON.parse(scratch(t, { "k.yaml": text }).run([".", "--format=gitlab"]).stdout);
  const [first, second] = report(`${OVERLAPPING}---\n${OVERLAPPING}`);
  assert.notEqual(first.fingerprint, second.fingerprint);
  const [moved] = report(`\n\n${OVERLAPPING}`);
  assert.deepEqual(moved, { ...first, location: { path: "k.yaml", lines: { begin: 7 } } });
});
