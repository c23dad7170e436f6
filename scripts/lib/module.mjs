// Compiles the crate to the WebAssembly module and its JavaScript glue.
import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./process.mjs";
import { ensureRust, optimise, pathWithWasmPack, wasmBuildEnv } from "./toolchain.mjs";

export const MODULE_INPUTS = [
  "Cargo.toml",
  "Cargo.lock",
  "src",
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

/**
 * Cargo turns link-time optimisation off for a crate that is also an rlib, which costs 13 KB, and
 * wasm-pack cannot ask for the cdylib alone. So it gets a manifest of the same crate that says so.
 */
function moduleManifest() {
  const folder = join(ROOT, "target/module");
  const manifest = readFileSync(join(ROOT, "Cargo.toml"), "utf8").replace(
    /^crate-type = .*/m,
    'crate-type = ["cdylib"]\npath = "../../src/lib.rs"',
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "Cargo.toml"), `${manifest}\n[workspace]\n`);
  copyFileSync(join(ROOT, "Cargo.lock"), join(folder, "Cargo.lock"));
  return folder;
}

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
  run("wasm-pack", ["--log-level", "error", "build", moduleManifest(), ...offline, ...output], {
    env,
  });

  const module = join(folder, "netvet_bg.wasm");
  optimise(module, module);
  appendFileSync(join(folder, "netvet.js"), REINSTANTIATE);
  appendFileSync(join(folder, "netvet.d.ts"), "\nexport function reinstantiate(): InitOutput;\n");
  // It ignores everything, and `npm pack` would obey.
  rmSync(join(folder, ".gitignore"), { force: true });
}
