// Compiles a door for JavaScript to a WebAssembly module and its JavaScript glue.
import { join } from "node:path";
import { fingerprint } from "./fingerprint.mjs";
import { profile } from "./profile.mjs";
import { runStep } from "./progress.mjs";
import { compileDoor, ensureRust, moduleTool, optimise } from "./toolchain.mjs";

const INPUTS = [
  "Cargo.toml",
  "Cargo.lock",
  "crates",
  "doors",
  "scripts/glue",
  "scripts/lib/module.mjs",
  "scripts/lib/toolchain.mjs",
];

/** The reader is most of the time that a dump takes. The page's modules have no room for this. */
const QUICKER_READER = ["--config", 'profile.module.package.netvet-base.opt-level="s"'];

const MODULES = {
  whole: { crate: "netvet-js", flags: [] },
  lean: { crate: "netvet-js", flags: ["--features", "documents"] },
  command: { crate: "netvet-node", flags: QUICKER_READER },
};

/** Names the profile and all that a WebAssembly build is made from. */
export const rustFingerprint = () => `${profile()} ${fingerprint(INPUTS)}`;

/**
 * @param {string} folder
 * @param {keyof typeof MODULES} kind
 */
export async function compileModule(folder, kind) {
  const { crate, flags } = MODULES[kind];
  await ensureRust();
  const [bindgen, compiled] = await Promise.all([
    moduleTool("netvet-glue"),
    compileDoor(`compiling the ${profile()} module (${kind})`, crate, "module", flags),
  ]);
  await runStep("writing its JavaScript glue", bindgen, [compiled, folder]);
  await optimise(join(folder, "netvet_bg.wasm"));
}
