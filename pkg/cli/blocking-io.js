// Reads and writes on descriptors that the parent process may have left non-blocking.
import { readSync, writeSync } from "node:fs";
import { codeOf } from "./failure.js";

/** @param {() => number} transfer */
function whenReady(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) === "EOF") return 0;
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/**
 * Fills the start of `buffer`, and returns how much: 0 at the end of the input.
 * @param {number} fd
 * @param {Uint8Array} buffer
 */
export const readSome = (fd, buffer) => whenReady(() => readSync(fd, buffer));

/**
 * @param {number} fd
 * @param {Uint8Array} bytes
 */
export function writeAll(fd, bytes) {
  for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(fd, bytes, done));
}
