// Running other programs from the scripts.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Progress goes to standard error, so that `npm run vet` can be piped.
 * @param {string} message
 */
export function say(message) {
  // A step may be showing its progress on this line.
  if (process.stderr.isTTY) process.stderr.clearLine(0);
  console.error(`netvet: ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  say(message);
  process.exit(2);
}

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

/**
 * Runs a program in the project's root, with its output on standard error.
 * @param {string} command
 * @param {string[]} args
 * @param {Options} [options]
 */
export function succeeds(command, args, options) {
  return spawnSync(command, args, { cwd: ROOT, stdio: ["ignore", 2, 2], ...options }).status === 0;
}

/**
 * Like `succeeds`, but a failure ends the script.
 * @param {string} command
 * @param {string[]} args
 * @param {Options} [options]
 */
export function run(command, args, options) {
  if (!succeeds(command, args, options)) fail(`failed: ${command} ${args.join(" ")}`);
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 */
export function outputOf(command, args) {
  const { status, stdout } = spawnSync(command, args, { cwd: ROOT, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * Gives the terminal to a program, and exits as it does.
 * @param {string} program
 * @param {string[]} args
 * @returns {never}
 */
export function handOver(program, args, cwd = ROOT) {
  process.exit(spawnSync(program, args, { cwd, stdio: "inherit" }).status ?? 2);
}
