// `npm test [-- SUITE...]`: the Rust tests, and the Node tests in each suite's folder under tests/.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ensureChromium, ensureFirefox } from "./lib/browsers.mjs";
import { buildCommand, buildDocuments, buildPackage } from "./lib/package.mjs";
import { fail, ROOT, say, succeeds } from "./lib/process.mjs";
import { insistOnRelease } from "./lib/profile.mjs";
import { buildProgram, PROGRAM } from "./lib/program.mjs";
import { buildPlayground, buildPolicy, buildRustTests, RUST_TESTS } from "./lib/steps.mjs";

/** @type {Record<string, (() => unknown)[]>} What each suite needs, beyond `buildPackage`. */
const NEEDS = {
  rust: [buildRustTests],
  library: [buildDocuments, buildCommand],
  cli: [buildProgram, buildCommand],
  builds: [buildProgram, buildCommand],
  hosts: [buildPolicy],
  release: [buildPolicy, buildProgram, buildCommand],
  browser: [ensureChromium, ensureFirefox, buildDocuments, buildCommand, buildPlayground],
  package: [
    ensureChromium,
    insistOnRelease,
    buildPackage,
    buildDocuments,
    buildCommand,
    buildProgram,
  ],
};

/** These run the command, and so run once for each build, unless NETVET chooses one. */
const FOR_EACH_BUILD = ["cli", "release"];

/** @param {string} suite */
function passes(suite) {
  if (suite === "rust") return succeeds("cargo", ["test", ...RUST_TESTS], { stdio: "inherit" });
  const files = readdirSync(join(ROOT, "tests", suite))
    .filter((name) => name.endsWith(".test.mjs"))
    .map((name) => `tests/${suite}/${name}`);
  if (files.length === 0) fail(`tests/${suite} holds no tests`);
  const args = ["--test", "--test-reporter=spec", ...files];
  const { NETVET } = process.env;
  const builds = FOR_EACH_BUILD.includes(suite) && NETVET === undefined ? [PROGRAM, ""] : [NETVET];
  const outcomes = builds.map((build) => {
    if (builds.length > 1) say(`tests/${suite}, ${build ? "native" : "under Node"}`);
    const env = { ...process.env, NETVET: build };
    return succeeds(process.execPath, args, { stdio: "inherit", env });
  });
  return outcomes.every(Boolean);
}

const suites = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(NEEDS);
const unknown = suites.find((suite) => !Object.hasOwn(NEEDS, suite));
if (unknown) fail(`no suite "${unknown}": choose from ${Object.keys(NEEDS).join(", ")}`);

await buildPackage();
const failed = [];
for (const suite of suites) {
  for (const prepare of NEEDS[suite]) await prepare();
  if (!passes(suite)) failed.push(suite);
}
say(failed.length > 0 ? `failed: ${failed.join(", ")}` : `passed: ${suites.join(", ")}`);
process.exitCode = failed.length > 0 ? 1 : 0;
