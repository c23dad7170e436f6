// What the command and the playground tell from a file's first bytes, before they read it whole.
import { decode } from "./encoding.js";

/** Enough of a file to tell what it is. */
export const START_BYTES = 16 * 1024;

/** A larger file that a search found is read only if its start is promising. */
export const LARGE_BYTES = 4 * 1024 * 1024;

/**
 * Whether these bytes are no text in any encoding. Decoding such bytes takes thirty times their size.
 * @param {Uint8Array} start
 */
export function isNoise(start) {
  const controls = start.filter((byte) => byte < 9 || (byte > 13 && byte < 27)).length;
  return controls > start.length / 100 && !decode(start).encoding.startsWith("utf-16");
}
