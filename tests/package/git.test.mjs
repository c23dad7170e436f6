import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT, scratch } from "../support/command.mjs";
import { assertCommandWorks, install, repositoryOfCheckout, USER_ENV } from "./install.mjs";

test("`npm install git+file://` builds the modules, and gives a working command", (t) => {
  // Kept between runs, so that only the crate itself compiles again.
  const env = { ...USER_ENV, CARGO_TARGET_DIR: join(ROOT, "target/git-install") };
  const project = { cwd: scratch(t).folder, env };
  install(`git+${pathToFileURL(repositoryOfCheckout(t))}`, project);
  assertCommandWorks(project);
});
