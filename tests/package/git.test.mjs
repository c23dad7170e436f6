import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT, scratch } from "../support/command.mjs";
import { assertCommandWorks, install, succeed, USER_ENV } from "./install.mjs";

test("`npm install git+file://` builds the module, and gives a working command", (t) => {
  // A repository of the working tree, so that uncommitted changes are tested too.
  const repository = scratch(t).folder;
  const git = (...args) => succeed("git", args, { cwd: repository });
  git("init", "--quiet");
  git("--work-tree", ROOT, "add", "--all");
  const identity = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  git(...identity.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "--message=test");

  // Kept between runs, so that only the crate itself compiles again.
  const env = { ...USER_ENV, CARGO_TARGET_DIR: join(ROOT, "target/git-install") };
  const project = { cwd: scratch(t).folder, env };
  install(`git+${pathToFileURL(repository)}`, project);
  assertCommandWorks(project);
});
