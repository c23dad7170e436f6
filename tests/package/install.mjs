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

/** Each install by cargo compiles netvet anew, so they share their dependencies and optimise nothing. */
export const CARGO_ENV = {
  ...USER_ENV,
  CARGO_TARGET_DIR: join(ROOT, "target/cargo-install"),
  CARGO_PROFILE_RELEASE_OPT_LEVEL: "0",
  CARGO_PROFILE_RELEASE_LTO: "off",
};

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

/** A repository of the working tree, so that uncommitted changes are tested too. */
export function repositoryOfCheckout(t) {
  const { folder } = scratch(t);
  const git = (...args) => succeed("git", args, { cwd: folder });
  git("init", "--quiet");
  git("--work-tree", ROOT, "add", "--all");
  const identity = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  git(...identity.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "--message=test");
  return folder;
}

export function install(specifier, { cwd, env }) {
  writeFileSync(join(cwd, "package.json"), '{ "private": true, "type": "module" }\n');
  succeed("npm", ["install", "--no-audit", "--no-fund", specifier], { cwd, env });
}

export function assertFindsOverlap(program, options) {
  const { status, stdout } = spawnSync(program, ["-"], {
    ...options,
    input: OVERLAPPING,
    encoding: "utf8",
  });
  assert.match(stdout, /^error\[range-overlap\]/);
  assert.equal(status, 1);
}

export const assertCommandWorks = (project) =>
  assertFindsOverlap(join(project.cwd, "node_modules/.bin/netvet"), project);
