// The builds that come after the npm package.
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "./lock.mjs";
import { rustFingerprint } from "./module.mjs";
import { VITE } from "./npm.mjs";
import { fail, outputOf, ROOT } from "./process.mjs";
import { profile } from "./profile.mjs";
import { runStep } from "./progress.mjs";
import { compileDoor, ensureRust } from "./toolchain.mjs";

export async function buildPolicy() {
  const policy = join(ROOT, "dist/netvet-kubewarden.wasm");
  const stamp = join(ROOT, "dist/.fingerprint");
  await withLock(join(ROOT, "target/policy"), async () => {
    const wanted = rustFingerprint();
    if (existsSync(policy) && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;

    await ensureRust();
    const title = `compiling the ${profile()} policy`;
    const forSpeed = profile() === "release" ? "policy" : profile();
    const compiled = await compileDoor(title, "netvet-kubewarden", [], forSpeed);
    mkdirSync(join(ROOT, "dist"), { recursive: true });
    rmSync(stamp, { force: true });
    copyFileSync(compiled, policy);
    writeFileSync(stamp, wanted);
  });
}

export function buildOpa() {
  if (!outputOf("go", ["version"])) fail("Go is needed to build OPA: see https://go.dev/dl");
  const command = join(ROOT, "engines/opa/cmd/opa");
  copyFileSync(join(ROOT, "pkg/wasm/netvet_bg.wasm"), join(command, "netvet_bg.wasm"));
  return runStep("building dist/opa", "go", ["build", "-C", command, "-o", join(ROOT, "dist/opa")]);
}

export const buildPlayground = () =>
  runStep("building www/dist", process.execPath, [VITE, "build", "www"]);

/** The doors are tested through their hosts. */
export const RUST_TESTS = [
  ...["--locked", "--workspace", "--all-features"],
  ...["glue", "js", "kubewarden"].flatMap((name) => ["--exclude", `netvet-${name}`]),
];

export const buildRustTests = () =>
  runStep("compiling the Rust tests", "cargo", ["test", ...RUST_TESTS, "--no-run"]);
