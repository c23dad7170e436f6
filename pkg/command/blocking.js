// Reads and writes on descriptors that the parent process may have left non-blocking.
import { readSync, writeSync } from "node:fs";

const RETRY_MS = 2;

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/** @param {() => number} transfer */
function whenReady(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}

/**
 * Fills the start of `buffer`, and returns how much: 0 at the end of the input.
 * @param {number} descriptor
 * @param {Uint8Array} buffer
 */
export function readSome(descriptor, buffer) {
  try {
    return whenReady(() => readSync(descriptor, buffer));
  } catch (error) {
    // How a pipe ends on Windows.
    if (codeOf(error) === "EOF") return 0;
    throw error;
  }
}

/**
 * @param {number} descriptor
 * @param {Uint8Array} bytes
 */
export function writeAll(descriptor, bytes) {
  let done = 0;
  while (done < bytes.length) done += whenReady(() => writeSync(descriptor, bytes, done));
}
