import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { ROOT, scratch } from "../support/command.mjs";
import { HEALTHY } from "../support/specs.mjs";

test("the build lock admits one process at a time, and outlives a dead owner", async (t) => {
  const { folder, path } = scratch(t, { log: "" });
  writeFileSync(path("lock"), String(spawnSync(process.execPath, ["-e", "0"]).pid));
  const source = `import { appendFileSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { withLock } from ${JSON.stringify(import.meta.resolve("../../scripts/lib/lock.mjs"))};
    await withLock("lock", async () => {
      appendFileSync("log", "(");
      await setTimeout(100);
      appendFileSync("log", ")");
    });`;
  const contend = () =>
    promisify(execFile)(process.execPath, ["--input-type=module", "-e", source], { cwd: folder });
  await Promise.all([contend(), contend(), contend(), contend()]);
  assert.equal(readFileSync(path("log"), "utf8"), "()()()()");
  assert.ok(!existsSync(path("lock")));
});

test("a copy of the checkout needs Rust only once its Rust changes, and says so in one line", (t) => {
  const { folder, path } = scratch(t, { "a.yaml": HEALTHY });
  for (const name of [
    "Cargo.toml",
    "Cargo.lock",
    "doors",
    "package.json",
    "package-lock.json",
    "src",
    "pkg",
    "scripts",
  ]) {
    cpSync(join(ROOT, name), path(name), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules"), path("node_modules"));
  const options = { cwd: folder, env: { PATH: "" }, encoding: "utf8" };
  const vet = () =>
    spawnSync(process.execPath, ["scripts/vet.mjs", "a.yaml", "--format=json"], options);

  assert.equal(vet().stderr, "");

  writeFileSync(path("pkg/error.js"), "// changed\n", { flag: "a" });
  const rebundled = vet();
  assert.equal(rebundled.stderr, "netvet: building pkg/dist\n");
  assert.equal(JSON.parse(rebundled.stdout).valid, true);

  writeFileSync(path("src/lib.rs"), "// changed\n", { flag: "a" });
  const { status, stderr } = vet();
  assert.match(stderr, /^netvet: Rust is needed .* https:\/\/rustup\.rs$/m);
  assert.equal(status, 2);
});
