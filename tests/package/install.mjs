// Installs netvet into a project outside the checkout, as a user would.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "../support/command.mjs";
import { OVERLAPPING } from "../support/specs.mjs";

/** The environment without what `npm test` and the test runner have put there. */
export const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD|NODE_TEST)/.test(name)),
);

/** Runs a program that must succeed, and returns what it printed. */
export function succeed(command, args, options) {
  const run = spawnSync(command, args, { encoding: "utf8", env: USER_ENV, ...options });
  assert.equal(
    run.status,
    0,
    `${command} ${args.join(" ")}\n${run.error ?? run.stdout + run.stderr}`,
  );
  return run.stdout;
}

/** A repository of the working tree and the `ignored` paths, so that uncommitted changes are tested too. */
export function repositoryOfCheckout(t, ignored = []) {
  const { folder } = scratch(t);
  const git = (...args) => succeed("git", args, { cwd: folder });
  git("init", "--quiet");
  git("--work-tree", ROOT, "add", "--all");
  for (const path of ignored) git("--work-tree", ROOT, "add", "--force", path);
  const identity = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  git(...identity.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "--message=test");
  return folder;
}

export function install(specifier, { cwd, env }) {
  writeFileSync(join(cwd, "package.json"), '{ "private": true, "type": "module" }\n');
  succeed("npm", ["install", "--no-audit", "--no-fund", specifier], { cwd, env });
}

export function assertCommandWorks({ cwd, env }) {
  const options = { cwd, env, input: OVERLAPPING, encoding: "utf8" };
  const { status, stdout } = spawnSync(join(cwd, "node_modules/.bin/netvet"), ["-"], options);
  assert.match(stdout, /^error\[range-overlap\]/);
  assert.equal(status, 1);
}
