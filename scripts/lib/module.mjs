// Compiles the JavaScript door to the WebAssembly module and its JavaScript glue.
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./process.mjs";
import { ensureRust, optimise, pathWithWasmPack, wasmBuildEnv } from "./toolchain.mjs";

export const MODULE_INPUTS = [
  "Cargo.toml",
  "Cargo.lock",
  "src",
  "doors",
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

/** @param {string} folder */
export async function compileModule(folder) {
  ensureRust();
  const env = {
    ...wasmBuildEnv(),
    PATH: await pathWithWasmPack(),
    CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"),
  };
  // Left to itself, wasm-pack downloads wasm-bindgen and wasm-opt from GitHub.
  const offline = ["--mode", "no-install", "--no-opt"];
  const output = ["--target", "web", "--release", "--no-pack", "--out-dir", folder];
  const door = [join(ROOT, "doors/js"), "--out-name", "netvet"];
  run("wasm-pack", ["--log-level", "error", "build", ...door, ...offline, ...output], { env });

  const module = join(folder, "netvet_bg.wasm");
  optimise(module, module);
  appendFileSync(join(folder, "netvet.js"), REINSTANTIATE);
  appendFileSync(join(folder, "netvet.d.ts"), "\nexport function reinstantiate(): InitOutput;\n");
  // It ignores everything, and `npm pack` would obey.
  rmSync(join(folder, ".gitignore"), { force: true });
}
