// What the module imports: see doors/node/src/imports.rs. A view of bytes lasts only for its call.
import fs from "node:fs";
import { sep } from "node:path";

export { readSome as read, writeAll as write } from "./blocking.js";
export { hasInputWithin, readInput } from "./input.js";
export { Replacement } from "./replacement.js";

export const { appendFileSync: append, closeSync: close, statSync: metadata } = fs;

/** @param {string} name */
export const variable = (name) => process.env[name];

/** @param {string} folder */
export const list = (folder) => fs.readdirSync(folder, { withFileTypes: true });

/** @param {string} path */
export const realPath = (path) => fs.realpathSync.native(path).replaceAll(sep, "/");

/** @param {string} path */
export const open = (path) => fs.openSync(path, "r");

/** @param {1 | 2} descriptor */
export function terminalWidth(descriptor) {
  // Node's streams are slow to load, and a pipe or a file needs none.
  if (!fs.fstatSync(descriptor).isCharacterDevice()) return undefined;
  const stream = descriptor === 1 ? process.stdout : process.stderr;
  return stream.isTTY ? (stream.columns ?? 0) : undefined;
}

/**
 * @param {string} cwd
 * @param {string[]} args
 * @param {Uint8Array} input
 */
export function git(cwd, args, input) {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const finished = spawnSync("git", args, { cwd, input, maxBuffer: Infinity });
  // If git ran and stopped reading, its status says why.
  if (finished.error && finished.status === null) throw finished.error;
  return finished;
}

/**
 * Without Node's code, call and path around it.
 * @param {NodeJS.ErrnoException} error
 */
export function causeOf({ errno = 0, message }) {
  return process.getBuiltinModule("node:util").getSystemErrorMap().get(errno)?.[1] ?? message;
}
