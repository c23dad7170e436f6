import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NATIVE, ROOT, scratch } from "../support/command.mjs";
import { HEALTHY, OVERLAPPING } from "../support/specs.mjs";

/** Each of these files has one finding, so a report tells which of them were read. */
const faulty = (...names) => Object.fromEntries(names.map((name) => [name, OVERLAPPING]));
const reported = ({ findings }) => findings.map(({ file }) => file).sort();

const INVENTORY =
  "[kube_control_plane]\nnode1 ip=10.50.0.5\n\n[kube_node]\nnode1\n\n[etcd]\nnode1\n";
const PODS_OVER_NODE = "kube_pods_subnet: 10.50.0.0/16\n";

test("configuration and its templates are read; other files and tool folders are not", (t) => {
  const read = [".ci/a.yml", "b.YAML", "c.yaml.j2", "d.yaml.tmpl", "e.yml.tpl", "f/g/h.yaml"];
  const passed = ["notes.txt", "index.html.tmpl", "node_modules/x/a.yaml", ".git/a.yaml"];
  assert.deepEqual(reported(scratch(t, faulty(...read, ...passed)).json(["."])), read);
});

test("a large file is read only if it starts like netvet's, and is named if not", (t) => {
  const padding = `# ${"x".repeat(5 << 20)}\n`;
  const { run } = scratch(t, { "data.json": padding, "dump.yaml": OVERLAPPING + padding });
  const { stdout, stderr } = run([".", "--format=json"]);
  assert.deepEqual(reported(JSON.parse(stdout)), ["dump.yaml"]);
  assert.match(stderr, /note: skipped data\.json: it is large/);
});

test("binary data is named and never decoded, and long UTF-16 is text", (t) => {
  const noise = Buffer.from(Array.from({ length: 1 << 16 }, (_, at) => (at * 167) % 251));
  const wide = Buffer.from(`\ufeff${OVERLAPPING}# ${"x".repeat(1 << 16)}\n`, "utf16le");
  const { run, json } = scratch(t, { "noise.json": noise, "wide.yaml": wide });
  assert.deepEqual(reported(json(["."])), ["wide.yaml"]);
  assert.match(run(["."]).stderr, /warning: skipped noise\.json: it is binary data/);
  assert.match(run(["noise.json"]).stderr, /cannot read noise\.json: it is binary data/);
});

test("UTF-16 with no byte order mark is named in the report, and fails --strict", (t) => {
  const wide = Buffer.from(OVERLAPPING, "utf16le");
  const { run, json } = scratch(t, { "a.yaml": HEALTHY, "wide.yaml": wide });
  assert.match(json(["."]).leftOut[0].reason, /UTF-16 with no byte order mark/);
  assert.match(run(["."]).stdout, /Could not read\swide\.yaml/);
  assert.equal(run([".", "--strict"]).status, 1);
});

test("JSON with no object and no range is held up to a limit, and the rest is counted", (t) => {
  const logs = [1, 2, 3, 4, 5].map((n) => [`${n}.json`, `["${"x".repeat(3.5e6 + n)}"]`]);
  const { run, json } = scratch(t, { "a.yaml": HEALTHY, ...Object.fromEntries(logs) });
  assert.deepEqual(
    json(["."]).leftOut.map(({ file }) => file),
    ["5.json"],
  );
  const { status, stdout } = run([".", "--strict"]);
  assert.match(stdout, /Skipped 1 unrelated file/);
  assert.equal(status, 0);
});

test("a foreign file that does not parse is skipped in a folder, and reported when named", (t) => {
  const { json } = scratch(t, { "a.yaml": HEALTHY, "chart.yaml": "a: [\nb: }" });
  assert.deepEqual(reported(json(["."])), []);
  assert.deepEqual(reported(json(["a.yaml", "chart.yaml"])), ["chart.yaml"]);
});

test("an empty folder does not look like a clean one", (t) => {
  const { findings } = scratch(t).json(["."]);
  assert.deepEqual(
    findings.map(({ rule }) => rule),
    ["nothing-checked"],
  );
});

test("a file that is given twice is read once", (t) => {
  const { json, path } = scratch(t, faulty("a/x.yaml"));
  symlinkSync("x.yaml", path("a/alias.yaml"));
  assert.deepEqual(reported(json(["a/x.yaml", "./a/x.yaml", "a", "."])), ["a/x.yaml"]);
});

test(".gitignore applies with no git checkout, nested and from above", (t) => {
  const { json } = scratch(t, {
    ".gitignore": "\ufeffout/\r\n*.gen.yaml\r\n/top.yaml\r\n",
    "a/.gitignore": "!kept.gen.yaml\nlocal.yaml\n",
    ...faulty("top.yaml", "local.yaml", "out/x.yaml"),
    ...faulty("a/top.yaml", "a/local.yaml", "a/kept.gen.yaml", "a/b.gen.yaml"),
  });
  assert.deepEqual(reported(json(["."])), ["a/kept.gen.yaml", "a/top.yaml", "local.yaml"]);
  assert.deepEqual(reported(json(["a"])), ["a/kept.gen.yaml", "a/top.yaml"]);
  assert.deepEqual(reported(json(["out", "top.yaml"])), ["out/x.yaml", "top.yaml"]);
});

test("Terraform's variables are read although .gitignore names them", (t) => {
  const { json } = scratch(t, {
    ".gitignore": "*.tfvars\n",
    "main.tf": 'variable "cidr" {}\nresource "aws_vpc" "main" { cidr_block = var.cidr }\n',
    "prod.tfvars": 'cidr = "10.0.0.0/8"\n',
  });
  assert.deepEqual(reported(json(["."])), ["prod.tfvars"]);
});

test("in a checkout, ignore files apply from its top down", (t) => {
  const { json, path } = scratch(t, {
    ".gitignore": "c.yaml\n",
    "repo/.git/info/exclude": "a.yaml\n",
    "repo/.gitignore": "b.yaml\n",
    ...faulty("repo/sub/a.yaml", "repo/sub/b.yaml", "repo/sub/c.yaml"),
  });
  assert.deepEqual(reported(json(["."], { cwd: path("repo/sub") })), ["c.yaml"]);
});

test("links are followed, each folder once, and loops end", (t) => {
  const { run, path } = scratch(t, faulty("tree/v2/a.yaml", "elsewhere/b.yaml", "outside.yaml"));
  symlinkSync("v2", path("tree/current"));
  symlinkSync("../elsewhere", path("tree/shared"));
  symlinkSync("../tree", path("elsewhere/back"));
  symlinkSync("..", path("tree/up"));
  symlinkSync("self.yaml", path("tree/self.yaml"));
  symlinkSync("nowhere", path("tree/dangling.yaml"));
  spawnSync("mkfifo", [path("tree/pipe.yaml")]);
  const { status, stdout, stderr } = run(["tree", "--format=json"]);
  assert.deepEqual(reported(JSON.parse(stdout)), ["tree/shared/b.yaml", "tree/v2/a.yaml"]);
  assert.deepEqual(stderr.match(/skipped \S+/g), [
    "skipped tree/dangling.yaml:",
    "skipped tree/self.yaml:",
  ]);
  assert.equal(status, 1);
});

test("an unreadable file or folder gets a warning, which --strict makes a failure", (t) => {
  const { folder, path } = scratch(t, { "in/a.yaml": HEALTHY, ...faulty("in/secret.yaml") });
  mkdirSync(path("in/vault"), { mode: 0 });
  chmodSync(path("in/secret.yaml"), 0);
  // Root reads anything, so the command then runs as nobody, from a copy that nobody can reach.
  chmodSync(folder, 0o755);
  cpSync(NATIVE ?? join(ROOT, "pkg"), path("copy"), { recursive: true });
  const [program, ...start] = NATIVE ? [path("copy")] : [process.execPath, "copy/bin/netvet.cjs"];
  const options = { cwd: folder, encoding: "utf8", ...(process.getuid() === 0 && { uid: 65534 }) };
  const run = (...args) => spawnSync(program, [...start, ...args], options);

  const { status, stdout, stderr } = run("in");
  assert.match(stderr, /skipped in\/secret.yaml: permission denied/);
  assert.match(stderr, /skipped in\/vault: permission denied/);
  assert.match(stdout, /^No faults in 1 document/);
  assert.equal(status, 0);
  assert.equal(run("in", "--strict").status, 1);
  assert.equal(run("in/secret.yaml").status, 2);
});

test("a named inventory brings the variables beside it", (t) => {
  const { run } = scratch(t, { "prod/hosts": INVENTORY, "prod/group_vars/all": PODS_OVER_NODE });
  for (const operand of ["prod/hosts", "."]) {
    const { status, stdout } = run([operand]);
    assert.match(stdout, /prod\/hosts:2:10/);
    assert.match(stdout, /prod\/group_vars\/all:1:19/);
    assert.equal(status, 1);
  }
});

test("inventories that share variables through a link each get them", (t) => {
  const { json, path } = scratch(t, {
    "a/hosts.ini": INVENTORY,
    "a/group_vars/all/net.yml": PODS_OVER_NODE,
    "b/hosts.ini": INVENTORY,
  });
  symlinkSync("../a/group_vars", path("b/group_vars"));
  assert.deepEqual(reported(json(["."])), ["a/hosts.ini", "b/hosts.ini"]);
});
