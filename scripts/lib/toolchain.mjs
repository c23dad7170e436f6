// Finds or installs the tools that build the module. All come from rustup, crates.io or npm.
import { existsSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fingerprint } from "./fingerprint.mjs";
import { withLock } from "./lock.mjs";
import { fail, outputOf, ROOT } from "./process.mjs";
import { profile } from "./profile.mjs";
import { runStep } from "./progress.mjs";

const WASM_TARGET = "wasm32-unknown-unknown";
const OLDEST_WASM_OPT = 121;

/**
 * SIMD speeds up searching text. LLVM would inline every function that has one caller, and the
 * huge frames that come of it compress badly.
 */
const MODULE_FLAGS = ["-Ctarget-feature=+simd128", "-Cllvm-args=-inline-max-stacksize=32"];

export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");

/** Shared by every clone, since wasm-bindgen is slow to compile. */
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "netvet");

export function requireRust() {
  if (outputOf("cargo", ["--version"])) return;
  fail("Rust is needed to build netvet: install it from https://rustup.rs");
}

/** Checks for Rust, and adds its WebAssembly target. */
export async function ensureRust() {
  requireRust();
  const library = outputOf("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (library && existsSync(library)) return;
  await runStep(`adding Rust's ${WASM_TARGET} target`, "rustup", ["target", "add", WASM_TARGET]);
}

/**
 * Compiles a door to WebAssembly, with no path of this machine in it, and gives the file's path.
 * @param {string} title
 * @param {string} crate
 * @param {"module" | "policy"} releaseProfile
 * @param {string[]} [cargoFlags]
 */
export async function compileDoor(title, crate, releaseProfile, cargoFlags = []) {
  const cargoProfile = profile() === "release" ? releaseProfile : "quick";
  // Cargo already gives the workspace's own files by relative path.
  const remapped = [
    [process.env.CARGO_HOME || join(homedir(), ".cargo"), "cargo"],
    [outputOf("rustc", ["--print", "sysroot"]), "rust"],
  ];
  const flags = remapped.map(([from, to]) => `--remap-path-prefix=${from}=${to}`);
  if (cargoProfile === "module") flags.push(...MODULE_FLAGS);
  const env = { CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
  const output = ["--profile", cargoProfile, "--target", WASM_TARGET, "--target-dir", TARGET];
  const args = ["build", "--locked", "--package", crate, ...cargoFlags, ...output];
  await runStep(title, "cargo", args, { env });
  return join(TARGET, WASM_TARGET, cargoProfile, `${crate.replaceAll("-", "_")}.wasm`);
}

/**
 * A program of scripts/glue, compiled for the wasm-bindgen that the door is locked to.
 * @param {"netvet-glue" | "netvet-rank"} name
 */
export async function moduleTool(name) {
  const lock = readFileSync(join(ROOT, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.+?)"/.exec(lock)?.[1];
  const root = join(CACHE, `glue-${version}-${fingerprint(["scripts/glue"]).slice(0, 8)}`);
  const program = join(root, "bin", process.platform === "win32" ? `${name}.exe` : name);
  await withLock(root, async () => {
    if (existsSync(program)) return;
    // Unoptimised, wasm-bindgen compiles several times faster and still runs in a second or two.
    const speed = ["--debug", "--config", "profile.dev.package.netvet-glue.opt-level=3"];
    const args = ["install", "--locked", "--path", "scripts/glue", ...speed, "--root", root];
    const env = {
      CARGO_PROFILE_DEV_DEBUG: "0",
      CARGO_INCREMENTAL: "0",
      // A folder of its own, or it would wait for the module's.
      CARGO_TARGET_DIR: join(root, "target"),
    };
    await runStep("compiling wasm-bindgen", "cargo", args, { env });
    await rm(env.CARGO_TARGET_DIR, { recursive: true });
  });
  return program;
}

/**
 * Shrinks a release module in place.
 * @param {string} path
 */
export async function optimise(path) {
  if (profile() !== "release") return;
  // gzip does better when functions stay apart, even those that are nearly the same. Small functions
  // also start sooner, since engines compile each on its first call.
  const apart = ["--one-caller-inline-max-function-size=10", "--skip-pass=merge-similar-functions"];
  // The lowest addresses are the far end of the stack.
  const memory = ["--low-memory-unused", "--zero-filled-memory"];
  const passes = ["-Oz", ...memory, ...apart, "--reorder-functions", "--strip-producers"];
  await wasmOpt("optimising the module", path, passes);
  await runStep("ranking its functions", await moduleTool("netvet-rank"), [path]);
  await wasmOpt("ordering them", path, ["--reorder-functions-by-name"]);
}

/**
 * Rewrites a module, without its names, with a native wasm-opt or else npm's slower build.
 * @param {string} title
 * @param {string} path
 * @param {string[]} passes
 */
async function wasmOpt(title, path, passes) {
  const args = [...passes, "--strip-debug", path, "-o", path];
  const native = Number(/version (\d+)/.exec(outputOf("wasm-opt", ["--version"]) ?? "")?.[1]);
  const fromNpm = join(ROOT, "node_modules/binaryen/bin/wasm-opt");
  if (native >= OLDEST_WASM_OPT) await runStep(title, "wasm-opt", args);
  else await runStep(title, process.execPath, [fromNpm, ...args]);
}
