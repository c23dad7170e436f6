// Writes the Kubewarden policy to dist/. With --opa, which needs Go, also the `opa` binary.
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { fingerprint } from "./lib/fingerprint.mjs";
import { withLock } from "./lib/lock.mjs";
import { MODULE_INPUTS } from "./lib/module.mjs";
import { ensureNodeModules } from "./lib/npm.mjs";
import { buildPackage } from "./lib/package.mjs";
import { fail, outputOf, ROOT, run, say } from "./lib/process.mjs";
import { ensureRust, optimise, WASM_TARGET, wasmBuildEnv } from "./lib/toolchain.mjs";

const TARGET = process.env.CARGO_TARGET_DIR ?? join(ROOT, "target");

function buildPolicy() {
  const policy = join(ROOT, "dist/netvet-kubewarden.wasm");
  const stamp = join(TARGET, "kubewarden.fingerprint");
  const wanted = fingerprint([...MODULE_INPUTS, "scripts/build-engines.mjs"]);
  if (existsSync(policy) && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;

  say("building dist/netvet-kubewarden.wasm");
  ensureRust();
  const output = ["--release", "--target", WASM_TARGET, "--target-dir", TARGET];
  run("cargo", ["build", "--locked", "-p", "netvet-kubewarden", ...output], { env: wasmBuildEnv() });
  optimise(join(TARGET, WASM_TARGET, "release/netvet_kubewarden.wasm"), policy);
  writeFileSync(stamp, wanted);
}

async function buildOpa() {
  if (!outputOf("go", ["version"])) fail("Go is needed to build OPA: see https://go.dev/dl");
  await buildPackage();
  say("building dist/opa");
  const command = join(ROOT, "engines/opa/cmd/opa");
  copyFileSync(join(ROOT, "pkg/wasm/netvet_bg.wasm"), join(command, "netvet_bg.wasm"));
  run("go", ["build", "-C", command, "-o", join(ROOT, "dist/opa")]);
}

const { values } = parseArgs({ options: { opa: { type: "boolean" } } });
await ensureNodeModules();
mkdirSync(join(ROOT, "dist"), { recursive: true });
await withLock(join(TARGET, "kubewarden.lock"), buildPolicy);
if (values.opa) await buildOpa();
