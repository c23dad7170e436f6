import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { ROOT, scratch } from "../support/command.mjs";
import { HEALTHY } from "../support/specs.mjs";

const script = (name) => JSON.stringify(import.meta.resolve(`../../scripts/lib/${name}.mjs`));

test("a step is one line, and shows its program's output only on failure", () => {
  function exitingWith(status) {
    const program = `console.log("out"); console.error("Building [=> ] 1/9: a\\rerr"); process.exitCode = ${status}`;
    const source = `import { runStep } from ${script("progress")};
      await runStep("working", process.execPath, ["-e", ${JSON.stringify(program)}]);`;
    return spawnSync(process.execPath, ["--input-type=module", "-e", source], { encoding: "utf8" });
  }
  const passed = exitingWith(0);
  assert.deepEqual([passed.status, passed.stdout, passed.stderr], [0, "", "netvet: working\n"]);

  const failed = exitingWith(1);
  assert.deepEqual([failed.status, failed.stdout], [2, ""]);
  assert.match(failed.stderr, /^out$/m);
  assert.match(failed.stderr, /^err$/m);
});

test("the build lock admits one process at a time, and outlives a dead owner", async (t) => {
  const { folder, path } = scratch(t, { log: "" });
  mkdirSync(path("build.lock"));
  utimesSync(path("build.lock"), 0, 0);
  const source = `import { appendFileSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { withLock } from ${script("lock")};
    await withLock("build", async () => {
      appendFileSync("log", "(");
      await setTimeout(100);
      appendFileSync("log", ")");
    });`;
  const contend = () =>
    promisify(execFile)(process.execPath, ["--input-type=module", "-e", source], { cwd: folder });
  await Promise.all([contend(), contend(), contend(), contend()]);
  assert.equal(readFileSync(path("log"), "utf8"), "()()()()");
  assert.ok(!existsSync(path("build.lock")));
});

function copyOfCheckout(t, names) {
  const copy = scratch(t, { "a.yaml": HEALTHY });
  for (const name of ["Cargo.toml", "Cargo.lock", "crates", "src", "scripts", ...names]) {
    cpSync(join(ROOT, name), copy.path(name), { recursive: true });
  }
  const withoutRust = (args, env) =>
    spawnSync(process.execPath, args, {
      cwd: copy.folder,
      encoding: "utf8",
      env: { PATH: "", ...env },
    });
  return { ...copy, withoutRust };
}

test("`npm run vet` needs nothing from npm, and Rust only once the Rust changes", (t) => {
  const { path, withoutRust } = copyOfCheckout(t, ["dist/netvet", "dist/.netvet.fingerprint"]);
  const vet = (env) => withoutRust(["scripts/vet.mjs", "a.yaml", "--format=json"], env);
  assert.equal(vet().stderr, "");
  assert.equal(JSON.parse(vet().stdout).valid, true);

  // The release build does not pass for a quick one.
  assert.match(vet({ NETVET_QUICK: "1" }).stderr, /Rust is needed/);

  writeFileSync(path("crates/base/src/lib.rs"), "// changed\n", { flag: "a" });
  const { status, stderr } = vet();
  assert.match(stderr, /^netvet: Rust is needed .* https:\/\/rustup\.rs$/m);
  assert.equal(status, 2);
});

test("a change to the package's JavaScript is bundled with no Rust", (t) => {
  const { path, withoutRust } = copyOfCheckout(t, [
    "doors",
    "package.json",
    "package-lock.json",
    "pkg",
  ]);
  symlinkSync(join(ROOT, "node_modules"), path("node_modules"));
  const prepare = () => withoutRust(["scripts/prepare.mjs"]).stderr;
  assert.equal(prepare(), "");
  writeFileSync(path("pkg/command/host.js"), "// changed\n", { flag: "a" });
  assert.equal(prepare(), "netvet: building pkg/command/dist\n");
});
