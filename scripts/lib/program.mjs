// The native program. It needs Rust and nothing from npm, so the first run builds no more than this.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { isAbsolute, join } from "node:path";
import { fingerprint } from "./fingerprint.mjs";
import { outputOf, ROOT } from "./process.mjs";
import { profile } from "./profile.mjs";
import { runStep } from "./progress.mjs";
import { requireRust, TARGET } from "./toolchain.mjs";

const NAME = process.platform === "win32" ? "netvet.exe" : "netvet";
const INPUTS = ["Cargo.toml", "Cargo.lock", "crates", "src", "scripts/lib/program.mjs"];
const STAMP = join(ROOT, "dist/.netvet.fingerprint");

export const PROGRAM = join(ROOT, "dist", NAME);

/** macOS has no static C library, and some Linux systems ship theirs apart. */
function canLinkStatically() {
  if (process.platform === "win32") return true;
  return (
    process.platform === "linux" && isAbsolute(outputOf("cc", ["-print-file-name=libc.a"]) ?? "")
  );
}

export async function buildProgram() {
  const wanted = `${profile()} ${fingerprint(INPUTS)}`;
  if (existsSync(PROGRAM) && existsSync(STAMP) && readFileSync(STAMP, "utf8") === wanted) return;

  requireRust();
  const isRelease = profile() === "release";
  const args = ["rustc", "--locked", "--bin", "netvet", "--target-dir", TARGET];
  if (isRelease) args.push("--release");
  if (isRelease && canLinkStatically()) args.push("--", "-Ctarget-feature=+crt-static");
  await runStep(`compiling dist/${NAME} (${profile()})`, "cargo", args);

  // By a rename, since the old one may be running.
  const staging = `${PROGRAM}.${process.pid}`;
  mkdirSync(join(ROOT, "dist"), { recursive: true });
  copyFileSync(join(TARGET, isRelease ? "release" : "debug", NAME), staging);
  renameSync(staging, PROGRAM);
  writeFileSync(STAMP, wanted);
}
