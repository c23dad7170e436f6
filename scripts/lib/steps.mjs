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

/**
 * Compiles a door into dist/, for speed, unless it is there already.
 * @param {string} crate
 * @param {string} name
 */
async function buildForSpeed(crate, name) {
  const built = join(ROOT, `dist/${name}.wasm`);
  const stamp = join(ROOT, `dist/.${name}.fingerprint`);
  await withLock(join(ROOT, "target", name), async () => {
    const wanted = rustFingerprint();
    if (existsSync(built) && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;

    await ensureRust();
    const title = `compiling dist/${name}.wasm (${profile()})`;
    const compiled = await compileDoor(title, crate, "policy");
    mkdirSync(join(ROOT, "dist"), { recursive: true });
    rmSync(stamp, { force: true });
    copyFileSync(compiled, built);
    writeFileSync(stamp, wanted);
  });
}

export const buildPolicy = () => buildForSpeed("netvet-kubewarden", "netvet-kubewarden");

/** The plain ABI for a server, which OPA embeds. */
export const buildServerModule = () => buildForSpeed("netvet-js", "netvet-server");

export async function buildOpa() {
  if (!outputOf("go", ["version"])) fail("Go is needed to build OPA: see https://go.dev/dl");
  await buildServerModule();
  const command = join(ROOT, "engines/opa/cmd/opa");
  copyFileSync(join(ROOT, "dist/netvet-server.wasm"), join(command, "netvet-server.wasm"));
  await runStep("building dist/opa", "go", ["build", "-C", command, "-o", join(ROOT, "dist/opa")]);
}

export const buildPlayground = () =>
  runStep("building www/dist", process.execPath, [VITE, "build", "www"]);

/** The doors are tested through their hosts. */
export const RUST_TESTS = [
  ...["--locked", "--workspace", "--all-features"],
  ...["glue", "js", "node", "kubewarden"].flatMap((name) => ["--exclude", `netvet-${name}`]),
];

export const buildRustTests = () =>
  runStep("compiling the Rust tests", "cargo", ["test", ...RUST_TESTS, "--no-run"]);
