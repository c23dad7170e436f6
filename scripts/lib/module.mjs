// Compiles the JavaScript door to a WebAssembly module and its JavaScript glue.
import { join } from "node:path";
import { fingerprint } from "./fingerprint.mjs";
import { profile } from "./profile.mjs";
import { runStep } from "./progress.mjs";
import { compileDoor, ensureRust, glueWriter, optimise } from "./toolchain.mjs";

const INPUTS = [
  "Cargo.toml",
  "Cargo.lock",
  "crates",
  "doors",
  "scripts/glue",
  "scripts/lib/module.mjs",
  "scripts/lib/toolchain.mjs",
];

const CARGO_FLAGS = {
  // The reader is most of the time that a dump takes. The lean module has no room for this.
  whole: ["--config", 'profile.release.package.netvet-base.opt-level="s"'],
  lean: ["--features", "documents"],
};

/** Names the profile and all that a WebAssembly build is made from. */
export const rustFingerprint = () => `${profile()} ${fingerprint(INPUTS)}`;

/**
 * @param {string} folder
 * @param {keyof typeof CARGO_FLAGS} kind
 */
export async function compileModule(folder, kind) {
  await ensureRust();
  const [bindgen, compiled] = await Promise.all([
    glueWriter(),
    compileDoor(`compiling the ${profile()} module (${kind})`, "netvet-js", CARGO_FLAGS[kind]),
  ]);
  await runStep("writing its JavaScript glue", bindgen, [compiled, folder]);
  await optimise("optimising the module", join(folder, "netvet_bg.wasm"));
}
