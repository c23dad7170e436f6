import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { CARGO_ENV, repositoryOfCheckout, succeed } from "../package/install.mjs";
import { scratch } from "../support/command.mjs";
import { HEALTHY, OVERLAPPING } from "../support/specs.mjs";
import { condaTool } from "./support.mjs";

const INSTALL_SCRIPT = "kubeadm init --pod-network-cidr=10.96.0.0/16 --service-cidr=10.96.0.0/12\n";

test("pre-commit installs the hook from a clone, and runs it", (t) => {
  const repo = repositoryOfCheckout(t);
  const rev = succeed("git", ["rev-parse", "HEAD"], { cwd: repo }).trim();
  const hooks = [{ id: "netvet", language_version: "system" }];
  const config = JSON.stringify({ repos: [{ repo, rev, hooks }] });
  const { folder: cwd, path } = scratch(t, { ".pre-commit-config.yaml": config });
  const env = { ...CARGO_ENV, PRE_COMMIT_HOME: scratch(t).folder };
  succeed("git", ["init", "--quiet"], { cwd });

  function afterWriting(name, text) {
    writeFileSync(path(name), text);
    succeed("git", ["add", "--all"], { cwd });
    const args = ["run", "--files", name];
    const run = spawnSync(condaTool("pre-commit"), args, { cwd, env, encoding: "utf8" });
    return `${run.stdout}${run.stderr}exit ${run.status}`;
  }
  assert.match(afterWriting("kubeadm.yaml", HEALTHY), /Passed\nexit 0$/);
  assert.match(afterWriting("kubeadm.yaml", OVERLAPPING), /error\[range-overlap\].*exit 1$/s);
  assert.match(afterWriting("README.md", "# Site\n"), /Skipped\nexit 0$/);
  writeFileSync(path("kubeadm.yaml"), "");
  assert.match(afterWriting("up.sh", INSTALL_SCRIPT), /error\[range-overlap\].*up\.sh.*exit 1$/s);
});
