// Standard output and standard error.
import { fstatSync } from "node:fs";
import { writeAll } from "../blocking-io.js";
import { causeOf, codeOf, Failure } from "../failure.js";
import { inertJson, inertLine, printable } from "./escape.js";

export const STDOUT = 1;
export const STDERR = 2;

/** A run that ends sooner shows no progress. */
const QUIET_MS = 300;
const PROGRESS_INTERVAL_MS = 100;
const ERASE_LINE = "\r\x1b[K";

/** When the line of progress that is on the screen was written. */
let progressAt = 0;

/**
 * The stream, if it is a terminal. Node's streams are slow to load, so files and pipes do without.
 * @param {number} fd
 */
export function terminal(fd) {
  if (!fstatSync(fd).isCharacterDevice()) return undefined;
  const stream = fd === STDOUT ? process.stdout : process.stderr;
  return stream.isTTY ? stream : undefined;
}

/**
 * Writes `data` as it is. False if the reader has gone, as `head` does: that is no failure.
 * @param {string | Uint8Array} data
 */
export function write(data, fd = STDOUT) {
  if (progressAt > 0) process.stderr.write(ERASE_LINE);
  progressAt = 0;
  try {
    const screen = terminal(fd);
    if (screen) screen.write(data);
    else writeAll(fd, typeof data === "string" ? Buffer.from(data) : data);
    return true;
  } catch (error) {
    if (codeOf(error) === "EPIPE" || fd === STDERR) return false;
    throw new Failure(`cannot write the output: ${causeOf(error)}`);
  }
}

/** @param {string[]} lines Text from the user's files must have been through `printable`. */
export function print(lines, fd = STDOUT) {
  write(lines.map((line) => `${inertLine(line)}\n`).join(""), fd);
}

/** @param {unknown} value */
export function printJson(value) {
  write(`${inertJson(JSON.stringify(value, null, 2))}\n`);
}

/** @param {string} message */
export function complain(message) {
  print([`netvet: ${printable(message)}`], STDERR);
}

/**
 * Says on a terminal what a long run is doing. The next output takes its place.
 * @param {string} text
 * @param {boolean} [isLong] The step cannot report as it goes, and will take a while.
 */
export function showProgress(text, isLong = false) {
  const now = performance.now();
  const isDue = isLong || (now > QUIET_MS && now - progressAt > PROGRESS_INTERVAL_MS);
  if (!isDue || process.env.TERM === "dumb" || !terminal(STDERR)) return;
  write(text, STDERR);
  progressAt = now;
}
