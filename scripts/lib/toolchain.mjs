// Finds or installs the tools that build the module. All come from rustup, crates.io or npm.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { withLock } from "./lock.mjs";
import { fail, outputOf, ROOT, run, say, succeeds } from "./process.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
const WASM_PACK_VERSION = "0.15.1";
const OLDEST_WASM_PACK_MINOR = 14;
const OLDEST_WASM_OPT = 121;

/** Shared by every clone, since the tools take minutes to compile. */
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "netvet");

/** Checks for Rust, and adds its WebAssembly target. */
export function ensureRust() {
  const library = outputOf("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (!library) fail("Rust is needed to build the module: install it from https://rustup.rs");
  if (existsSync(library) || succeeds("rustup", ["target", "add", WASM_TARGET])) return;
  fail(`install Rust's ${WASM_TARGET} target: rustup target add ${WASM_TARGET}`);
}

/** The environment for compiling to WebAssembly, with no path of this machine in the output. */
export function wasmBuildEnv() {
  // Cargo already gives the crate's own files by relative path.
  const remapped = [
    [process.env.CARGO_HOME || join(homedir(), ".cargo"), "cargo"],
    [outputOf("rustc", ["--print", "sysroot"]), "rust"],
  ];
  const flags = remapped.map(([from, to]) => `--remap-path-prefix=${from}=${to}`);
  return { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
}

/** A PATH that has wasm-pack, and the very wasm-bindgen that the crate is locked to. */
export async function pathWithWasmPack() {
  const lock = readFileSync(join(ROOT, "Cargo.lock"), "utf8");
  const bindgen = /name = "wasm-bindgen"\s+version = "(.+?)"/.exec(lock)?.[1];
  if (!bindgen) fail("Cargo.lock does not name wasm-bindgen");

  const folders = [];
  if (outputOf("wasm-bindgen", ["--version"])?.split(" ")[1] !== bindgen) {
    folders.push(await compiled("wasm-bindgen-cli", "wasm-bindgen", bindgen));
  }
  const packMinor = Number(outputOf("wasm-pack", ["--version"])?.split(".")[1] ?? 0);
  if (packMinor < OLDEST_WASM_PACK_MINOR) {
    folders.push(await compiled("wasm-pack", "wasm-pack", WASM_PACK_VERSION));
  }
  return [...folders, process.env.PATH].join(delimiter);
}

/**
 * The cache folder that holds a crate's program.
 * @param {string} crate
 * @param {string} program
 * @param {string} version
 */
async function compiled(crate, program, version) {
  const root = join(CACHE, `${program}-${version}`);
  await withLock(`${root}.lock`, () => {
    if (outputOf(join(root, "bin", program), ["--version"])) return;
    say(`compiling ${program} ${version} into ${root}; this happens once`);
    // Unoptimised, they compile several times faster and still run in seconds.
    const args = ["--version", version, "--bin", program, "--no-default-features", "--debug"];
    run("cargo", ["install", crate, ...args, "--force", "--root", root], {
      env: { ...process.env, CARGO_PROFILE_DEV_DEBUG: "0", CARGO_INCREMENTAL: "0" },
    });
  });
  return join(root, "bin");
}

/**
 * Shrinks a module with wasm-opt: a native one if there is one, else npm's slower build.
 * @param {string} input
 * @param {string} output
 */
export function optimise(input, output) {
  // gzip does 8% better when functions stay apart and those of one generic stand together. Small
  // functions also start sooner, since engines compile each on its first call.
  const layout = ["--one-caller-inline-max-function-size", "20", "--reorder-functions-by-name"];
  const args = ["-Os", ...layout, "--strip-debug", "--strip-producers", input, "-o", output];
  const native = Number(/version (\d+)/.exec(outputOf("wasm-opt", ["--version"]) ?? "")?.[1]);
  if (native >= OLDEST_WASM_OPT) run("wasm-opt", args);
  else run(process.execPath, [join(ROOT, "node_modules/binaryen/bin/wasm-opt"), ...args]);
}
