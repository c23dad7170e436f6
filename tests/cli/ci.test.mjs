// What GitHub and pre-commit are given. tests/package runs the action's other steps, and tests/tools pre-commit.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "js-yaml";
import { paths } from "netvet";
import { actionStep, runnerWithCommand } from "../support/action.mjs";
import { ROOT, scratch } from "../support/command.mjs";
import { HEALTHY, HOST_BITS, kubeadm, OVERLAPPING } from "../support/specs.mjs";

const readYaml = (path) => load(readFileSync(join(ROOT, path), "utf8"));

test("sarif links each related place from the message", (t) => {
  const { stdout } = scratch(t, { "a.yaml": OVERLAPPING }).run([".", "--format=sarif"]);
  const [{ message, relatedLocations }] = JSON.parse(stdout).runs[0].results;
  assert.equal(relatedLocations.length, 1);
  const [{ id, message: label }] = relatedLocations;
  assert.ok(message.text.endsWith(`\n[${label.text}](${id})`), message.text);
});

test("github puts the gravest first, and what it would not show in the step summary", (t) => {
  const clusters = Array.from({ length: 11 }, (_, i) => [`b${i}_|<i>/kubeadm.yaml`, OVERLAPPING]);
  const { run, path } = scratch(t, {
    "a/kubeadm.yaml": HOST_BITS,
    ...Object.fromEntries(clusters),
    "z/kubeadm.yaml": kubeadm("10.244.0.0/33"),
  });
  const env = { ...process.env, GITHUB_STEP_SUMMARY: path("summary.md") };
  run(["a", "z", "--format=github"], { env });
  assert.ok(!existsSync(path("summary.md")));

  const commands = run([".", "--format=github"], { env }).stdout.match(/^::\w+ file=./gm);
  assert.deepEqual(commands, [
    "::error file=z",
    ...Array(11).fill("::error file=b"),
    "::warning file=a",
  ]);
  const rows = readFileSync(path("summary.md"), "utf8").match(/^\| error .*/gm);
  assert.equal(rows.length, 2);
  assert.ok(rows[1].startsWith("| error | b9\\_\\|\\<i\\>/kubeadm.yaml:"), rows[1]);
});

test("the action's check annotates, writes SARIF, and fails only for a fault", (t) => {
  const { folder: cwd, path } = scratch(t, { "bad/a.yaml": OVERLAPPING, "good/a.yaml": HEALTHY });
  const runner = runnerWithCommand(t);
  function step(ARGS, SARIF = "") {
    const env = { ...runner, ARGS, SARIF };
    return spawnSync(...actionStep("check"), { cwd, env, encoding: "utf8" });
  }
  assert.equal(step("--strict good").status, 0);
  assert.equal(step("missing", "log.sarif").status, 2);

  const { status, stdout } = step(".", "log.sarif");
  assert.equal(status, 1);
  assert.match(stdout, /^::error file=bad\/a\.yaml/);
  assert.equal(JSON.parse(readFileSync(path("log.sarif"))).runs[0].results.length, 1);
});

test("the pre-commit hook fires for each kind of file that is read, and not for prose", () => {
  const [{ files }] = readYaml(".pre-commit-hooks.yaml");
  const fires = (name) => new RegExp(files.replace("(?i)", ""), "i").test(name);
  const read = [
    "a.yaml",
    "main.tf",
    "prod.tfvars",
    "up.sh",
    "Makefile",
    "k3s.service",
    "cluster.env",
    "config.yaml.j2",
    "inventory/hosts",
    "group_vars/all",
    "chart/templates/_helpers.tpl",
  ];
  const all = [...read, "README.md", "logo.png"];
  assert.deepEqual(paths({ found: all }).open, read);
  assert.deepEqual(all.filter(fires), read);
  assert.ok(fires(".netvet.yaml"));
});
