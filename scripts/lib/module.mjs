// Compiles the JavaScript door to the WebAssembly module and its JavaScript glue.
import { appendFileSync } from "node:fs";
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

// wasm-bindgen's glue cannot start afresh, which is the only way to recover from a trap. This
// uses two of its private names; tests/library/lifecycle.test.mjs fails if they change.
const REINSTANTIATE = `
export function reinstantiate() {
  wasm = undefined;
  return initSync({ module: wasmModule });
}
`;

/** Names the profile and all that a WebAssembly build is made from. */
export const rustFingerprint = () => `${profile()} ${fingerprint(INPUTS)}`;

/** @param {string} folder */
export async function compileModule(folder) {
  await ensureRust();
  const [bindgen, compiled] = await Promise.all([
    glueWriter(),
    compileDoor(`compiling the ${profile()} module`, "netvet-js"),
  ]);
  await runStep("writing its JavaScript glue", bindgen, [compiled, folder]);
  appendFileSync(join(folder, "netvet.js"), REINSTANTIATE);
  appendFileSync(join(folder, "netvet.d.ts"), "\nexport function reinstantiate(): InitOutput;\n");
  await optimise("optimising the module", join(folder, "netvet_bg.wasm"));
}
