import assert from "node:assert/strict";
import { test } from "node:test";
import { netvet, scratch } from "../support/command.mjs";
import { HEALTHY, kubeadm, node, OVERLAPPING } from "../support/specs.mjs";

/** The source text that stands above each run of `stroke`. */
function underlined(report, stroke = "^") {
  const lines = report.split("\n");
  return lines.flatMap((line, index) => {
    const runs = /^ +\| /.test(line) ? line.matchAll(new RegExp(`(?<= )\\${stroke}+`, "g")) : [];
    return [...runs].map((run) => lines[index - 1].slice(run.index, run.index + run[0].length));
  });
}

test("a related place in another file is quoted under its own name", (t) => {
  const { run } = scratch(t, {
    "a.json": JSON.stringify(node("a", "10.244.0.0/24"), null, 2),
    "b.json": JSON.stringify(node("b", "10.244.0.0/25"), null, 2),
  });
  const { stdout } = run([".", "--grouping=one"]);
  assert.match(stdout, /--> b\.json:\d+:\d+ \(Node\/b\).*::: a\.json:\d+:\d+ \(Node\/a\)/s);
  assert.deepEqual(underlined(stdout), ["10.244.0.0/25"]);
  assert.deepEqual(underlined(stdout, "-"), ["10.244.0.0/24"]);
});

test("the underline follows the value, whatever the line ends", () => {
  for (const end of ["\n", "\r\n", "\r"]) {
    const { stdout } = netvet(["-"], { input: `\ufeff${OVERLAPPING.replaceAll("\n", end)}` });
    assert.deepEqual(underlined(stdout), ["10.96.0.0/12"]);
    assert.deepEqual(underlined(stdout, "-"), ["10.100.0.0/16"]);
  }
});

test("tabs and wide characters before a value do not shift its underline", () => {
  const input = `kind: Node\napiVersion: v1\nspec: {note: "é日本😀",\tpodCIDR: 10.0.0.0/33}\n`;
  const { stdout } = netvet(["-"], { input });
  assert.deepEqual(underlined(stdout.replace(/[日本😀]/gu, "..")), ["10.0.0.0/33"]);
});

test("of a very long line, only the part near the fault is shown", () => {
  const padding = "é".repeat(100_000);
  const input = JSON.stringify({ before: padding, ...node("a", "10.0.0.0/33"), after: padding });
  const { stdout } = netvet(["-"], { input });
  assert.equal(underlined(stdout)[0], "10.0.0.0/33");
  assert.match(stdout, /^1 \| \.\.\..*\.\.\.$/m);
  assert.doesNotMatch(stdout, /.{250}|\ufffd/);
});

test("a value that was not checked takes one line", () => {
  const { stdout, status } = netvet(["-"], { input: kubeadm("{{ pods }}") });
  assert.match(stdout, /^note\[unchecked-value\]: <stdin>:4: .*\n\n1 note in/);
  assert.equal(status, 0);
});

test("colour comes only on request in a pipe, and changes nothing else", () => {
  const plain = netvet(["-"], { input: OVERLAPPING }).stdout;
  const coloured = netvet(["-", "--color=always"], { input: OVERLAPPING }).stdout;
  assert.notEqual(coloured, plain);
  assert.equal(coloured.replace(/\p{Cc}\[[\d;]+m/gu, ""), plain);
});

test("describe names the file once, and marks defaults", (t) => {
  const { run } = scratch(t, { "prod/a.yaml": HEALTHY.replace(/ +serviceSubnet.*\n/, "") });
  const { stdout } = run(["describe", "."]);
  assert.equal(stdout.match(/prod\/a\.yaml/g).length, 1);
  assert.match(stdout, /pod range +10\.244\.0\.0\/16 +65,536 +256 of \/24 +line 4\n/);
  assert.match(stdout, /service range +10\.96\.0\.0\/12 +1,048,576 +\(default\)\n/);
});

test("describe names the range that runs out first", (t) => {
  const create = "gcloud container clusters create shop --region europe-west4 --num-nodes 2";
  const ranges = "--create-subnetwork range=10.8.0.0/24 --cluster-ipv4-cidr 10.12.0.0/20";
  const { stdout } = scratch(t, { "create.sh": `${create} ${ranges}\n` }).run(["describe", "."]);
  assert.match(stdout, /subnet +10\.8\.0\.0\/24 +1 +252 +6\n/);
  assert.match(stdout, /The pod range runs out first, at 16 nodes\./);
});

test("describe and allocate say when there are faults, or nothing to show", () => {
  for (const command of ["describe", "allocate"]) {
    const { stdout, status } = netvet([command, "-"], { input: OVERLAPPING });
    assert.match(stdout, /^1 error: `netvet check` shows where\.$/m);
    assert.equal(status, 1);
    assert.match(netvet([command, "-"], { input: "a: b" }).stdout, /^No \w+ found/);
  }
});

test("what suggest prints is a file that netvet finds clean", () => {
  const site = ["--reserved=10.0.0.0/8"];
  const { stdout } = netvet(["suggest", "--nodes=500", "--families=ipv6,IPv4", ...site]);
  assert.match(stdout, /podSubnet: "?fd.*,\d/);
  assert.match(netvet(["-", "--strict", ...site], { input: stdout }).stdout, /^No faults in 2/);
});

test("explain lists every rule, and shows one with its examples", () => {
  const rules = JSON.parse(netvet(["explain", "--format=json"]).stdout);
  const index = netvet(["explain"]).stdout;
  for (const { id } of rules) assert.match(index, new RegExp(`^${id} `, "m"));
  assert.doesNotMatch(index, /.{81}/);
  assert.match(netvet(["explain", "range-overlap"]).stdout, /^Reported:.+^Not reported:/ms);
});

test("a quoted line shows keys and addresses, and no other value", (t) => {
  const { run } = scratch(t, {
    "up.sh": "K=hunter2 kubeadm init --token hunter2 --pod-network-cidr=10.0.0.0/33 # hunter2\n",
  });
  assert.match(run(["."]).stdout, /^1 \| K=\.\.\. --pod-network-cidr=10\.0\.0\.0\/33 \.\.\.$/m);
});
