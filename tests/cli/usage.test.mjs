import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { commandLine, netvet, ROOT, scratch } from "../support/command.mjs";
import { HEALTHY, HOST_BITS, OVERLAPPING } from "../support/specs.mjs";

const COMMANDS = ["check", "fix", "describe", "allocate", "suggest", "explain", "call"];

test("--version is the package's", () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json")));
  assert.deepEqual(netvet(["--version"]), { status: 0, stdout: `netvet ${version}\n`, stderr: "" });
});

test("each --help fits 80 columns, and the manual has each of its flags", () => {
  const manual = readFileSync(join(ROOT, "docs/command.md"), "utf8");
  for (const command of [[], ...COMMANDS.map((name) => [name])]) {
    const { status, stdout } = netvet([...command, "--help"]);
    assert.equal(status, 0);
    assert.match(stdout, /^Usage:/m);
    assert.doesNotMatch(stdout, /.{81}/);
    for (const flag of stdout.match(/--[a-z-]+/g)) assert.ok(manual.includes(flag), flag);
  }
});

test("exit status: 0 without an error, 1 with one, and with a warning under --strict", (t) => {
  const { run } = scratch(t, {
    "ok.yaml": HEALTHY,
    "bad.yaml": OVERLAPPING,
    "odd.yaml": HOST_BITS,
  });
  assert.equal(run(["ok.yaml", "--strict"]).status, 0);
  assert.equal(run(["check", "bad.yaml"]).status, 1);
  assert.equal(run(["odd.yaml"]).status, 0);
  assert.equal(run(["--strict", "odd.yaml"]).status, 1);
});

for (const [args, complaint] of [
  [[], /name a file, a folder, or - for standard input/],
  [["missing.yaml"], /cannot read missing.yaml: no such file/],
  [["a.yaml", "--colour"], /check has no option --colour/],
  [["a.yaml", "--unsafe"], /check has no option --unsafe/],
  [["a.yaml", "--format"], /--format needs a value/],
  [["a.yaml", "--strict=no"], /--strict takes no value/],
  [["a.yaml", "--format=xml"], /--format is one of text, json, sarif, github, gitlab; not "xml"/],
  [["describe", "a.yaml", "--format=sarif"], /--format is one of text, json;/],
  [["a.yaml", "--kubernetes-version=banana"], /banana/],
  [["a.yaml", "--reserved=10.0.0.0/99"], /10\.0\.0\.0\/99/],
  [["a.yaml", "--reserved=routes.txt"], /cannot read --reserved routes.txt/],
  [[".", "--old=a.yaml"], /--old goes with exactly one file/],
  [["-", "--old=-"], /can be read only once/],
  [["fix", "-", "a.yaml"], /give either - or paths/],
  [["call", "a.yaml"], /unexpected "a.yaml"/],
  [["suggest"], /--nodes N/],
  [["suggest", "--nodes=many"], /--nodes is a whole number/],
  [["suggest", "--nodes=3", "--families=ipv5"], /not "ipv5"/],
  [["explain", "overlap"], /did you mean .*range-overlap/],
]) {
  test(`\`netvet ${args.join(" ")}\` exits 2 with one line`, (t) => {
    const { status, stdout, stderr } = scratch(t, { "a.yaml": HEALTHY }).run(args);
    assert.match(stderr, /^netvet: .*\n$/);
    assert.match(stderr, complaint);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
  });
}

test("a file past the size limit is refused unread", (t) => {
  const { run, path } = scratch(t, { "huge.yaml": "" });
  truncateSync(path("huge.yaml"), 2 ** 32);
  const { status, stderr } = run(["huge.yaml"]);
  assert.match(stderr, /huge.yaml: it is larger than the limit of 512 MiB/);
  assert.equal(status, 2);
});

test("a closed pipe is no failure, and the verdict stands", async () => {
  const child = spawn(...commandLine(["-"]));
  child.stdout.destroy();
  await once(child.stdout, "close");
  child.stdin.end(OVERLAPPING);
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  assert.deepEqual({ stderr, status }, { stderr: "", status: 1 });
});

test("--help names the version that judges an input which names none", () => {
  const report = JSON.parse(netvet(["-", "--format=json"], { input: HEALTHY }).stdout);
  assert.match(
    netvet(["check", "--help"]).stdout,
    new RegExp(`else\\s+${report.kubernetesVersion}`),
  );
});

test("flags may come before the command", () => {
  assert.match(netvet(["--format", "json", "explain"]).stdout, /^\[/);
});

test("bash completes a command's flags", () => {
  const script = `${netvet(["completions", "bash"]).stdout}
    COMP_WORDS=(netvet fix --un) COMP_CWORD=2; _netvet netvet --un fix; echo "$COMPREPLY"`;
  assert.equal(execFileSync("bash", { input: script, encoding: "utf8" }), "--unsafe\n");
});
