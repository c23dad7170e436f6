import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { succeed } from "../package/install.mjs";
import { npmTool, TOOLS } from "./support.mjs";

test("Jest, with jsdom and without, needs no set-up file or transform", () => {
  const args = ["--json", "--runInBand", "--no-watchman", "--testTimeout=120000"];
  const results = JSON.parse(succeed(npmTool("jest"), args, { cwd: join(TOOLS, "jest") }));
  assert.equal(results.numPassedTestSuites, 3);
});
