// The thread of input.js.
import { parentPort } from "node:worker_threads";
import { readSome } from "./blocking.js";

parentPort?.on("message", (/** @type {{ length: Int32Array, byte: Uint8Array }} */ shared) => {
  let length = 0;
  try {
    length = readSome(0, shared.byte);
  } catch {
    // The main thread's own read meets the same error, and reports it.
  }
  Atomics.store(shared.length, 0, length);
  Atomics.notify(shared.length, 0);
});
