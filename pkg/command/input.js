// Standard input. Node has no read that gives up after a time, so a thread reads one byte ahead.
import { readSome } from "./blocking.js";

const WAITING = -1;

/** How many bytes the thread has read, and the byte. */
const length = new Int32Array(new SharedArrayBuffer(4));
const byte = new Uint8Array(new SharedArrayBuffer(1));
let isReadingAhead = false;
/** @type {import("node:worker_threads").Worker | undefined} */
let thread;

/** @param {number} milliseconds */
export function hasInputWithin(milliseconds) {
  if (!isReadingAhead) {
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    thread ??= new Worker(`${__dirname}/read-ahead.js`);
    thread.unref();
    Atomics.store(length, 0, WAITING);
    thread.postMessage({ length, byte });
    isReadingAhead = true;
  }
  return Atomics.wait(length, 0, WAITING, milliseconds) !== "timed-out";
}

/** @param {Uint8Array} buffer */
export function readInput(buffer) {
  if (isReadingAhead) {
    Atomics.wait(length, 0, WAITING);
    isReadingAhead = false;
    if (length[0] > 0) {
      buffer.set(byte);
      return byte.length;
    }
  }
  return readSome(0, buffer);
}
