import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { actionStep, runnerWithCommand } from "../support/action.mjs";
import { ROOT, scratch } from "../support/command.mjs";
import { HEALTHY, OVERLAPPING } from "../support/specs.mjs";

const MOVED = HEALTHY.replace("10.244.", "10.245.");

/** The files are committed on `main`, and the work tree is on a branch from there. */
function repository(t, files, prepare) {
  const project = scratch(t, files);
  const who = ["-c", "user.name=netvet", "-c", "user.email=netvet@example.com"];
  const git = (...args) =>
    execFileSync("git", [...who, ...args], {
      cwd: project.folder,
      encoding: "utf8",
      stdio: "pipe",
    });
  const commit = () => [git("add", "."), git("commit", "-qm", "Change")];
  prepare?.(project);
  git("init", "-qb", "main");
  commit();
  git("switch", "-qc", "change");
  return {
    ...project,
    git,
    commit,
    write: (name, text) => writeFileSync(project.path(name), text),
  };
}

test("the work tree is compared with the merge base, and nothing in it changes", (t) => {
  const { run, git, commit, write, path } = repository(t, { "a/k.yaml": HEALTHY });
  git("switch", "-q", "main");
  write("a/k.yaml", MOVED);
  commit();
  git("switch", "-q", "change");
  assert.match(run(["--base", "main", "."]).stdout, /^No address differs from the base\.$/m);

  write("a/k.yaml", MOVED);
  const { status, stdout } = run(["--base", "main", "."], { cwd: path("a") });
  assert.match(stdout, /^error\[range-changed\].*10\.244\.0\.0\/16 to 10\.245\.0\.0\/16/);
  assert.match(stdout, /pod range +10\.244\.0\.0\/16 +10\.245\.0\.0\/16\n/);
  assert.equal(status, 1);
  assert.equal(git("status", "--short"), " M a/k.yaml\n");
});

test("an old fault fails nothing, even behind a link or in an ignored .tfvars", (t) => {
  const files = {
    "in/main.tf": 'variable "cidr" {}\nresource "aws_vpc" "a" { cidr_block = var.cidr }\n',
    "in/terraform.tfvars": 'cidr = "10.0.0.0/8"\n',
    "out/k.yaml": OVERLAPPING,
    ".gitignore": "*.tfvars\n",
  };
  const { run } = repository(t, files, ({ path }) => symlinkSync("../out", path("in/shared")));
  assert.match(run(["in"]).stdout, /^2 errors/m);
  const { status, stdout } = run(["--base", "main", "in"]);
  assert.match(stdout, /2 findings that the base has too/);
  assert.equal(status, 0);
});

test("a base that cannot be had is exit status 2, with the way out of a shallow clone", (t) => {
  const { run, git, commit, write, path, folder } = repository(t, { "k.yaml": HEALTHY });
  write("k.yaml", MOVED);
  commit();
  git("clone", "-q", "--depth=1", "--no-single-branch", `file://${folder}`, "shallow");
  const shallow = run(["--base", "origin/main", "."], { cwd: path("shallow") });
  assert.match(shallow.stderr, /origin\/main.*git fetch --unshallow/);
  assert.deepEqual([shallow.status, run(["--base", "trunk", "k.yaml"]).status], [2, 2]);
});

test("the table is the step summary", (t) => {
  const { run, path } = scratch(t, { "was/k.yaml": HEALTHY, "now/k.yaml": MOVED });
  const env = { ...process.env, GITHUB_STEP_SUMMARY: path("summary.md") };
  run(["--base", "was", "now", "--format=github"], { env });
  assert.match(readFileSync(path("summary.md"), "utf8"), /\| pod range \| 10\.244.* \| 10\.245/);
});

test("the action fetches what a checkout of one commit lacks, and compares", (t) => {
  const { git, commit, write, path, folder } = repository(t, { "k.yaml": HEALTHY });
  write("k.yaml", MOVED);
  commit();
  git("clone", "-q", "--depth=1", `file://${folder}`, "shallow");
  const env = { ...runnerWithCommand(t), ARGS: ".", BASE: "main" };
  const options = { cwd: path("shallow"), env, encoding: "utf8" };
  const { status, stdout } = spawnSync(...actionStep("check"), options);
  assert.match(stdout, /^::error file=k\.yaml.*range-changed/);
  assert.equal(status, 1);
});

test("the README's pull request is stopped as it shows", (t) => {
  const copy = ({ folder }) => cpSync(`${ROOT}/www/src/examples/flux`, folder, { recursive: true });
  const { run, write, path } = repository(t, {}, copy);
  const talos = readFileSync(path("talos/talconfig.yaml"), "utf8");
  write("talos/talconfig.yaml", talos.replace("10.43.0.0", "10.53.0.0"));
  const [, shown] = /^\$ netvet --base main \.\n(.*?)^```$/ms.exec(
    readFileSync(`${ROOT}/README.md`, "utf8"),
  );
  const { status, stdout } = run(["--base", "main", "."]);
  for (const part of shown.split("...\n")) assert.ok(stdout.includes(part), stdout);
  assert.equal(status, 1);
});
