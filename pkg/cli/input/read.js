// One file, or standard input, as the bytes that the module takes.
import { isUtf8 } from "node:buffer";
import { closeSync, fstatSync, openSync } from "node:fs";
import { normalize, sep } from "node:path";
import { decode } from "../../encoding.js";
import { isNoise, START_BYTES } from "../../sniff.js";
import { readSome } from "../blocking-io.js";

/** @import { Encoding } from "../../encoding.js" */

/**
 * `path` is for the file system and `name` for the report. `bytes` is the file as stored, and
 * `utf8` the same text in UTF-8: for nearly every file, the very same buffer.
 * @typedef {{ path: string, name: string, bytes: Buffer, utf8: Buffer, encoding: Encoding }} InputFile
 */

export const STDIN = "-";

/** Reading stops here, so that an endless pipe cannot fill the memory. */
export const MAX_BYTES = 512 * 1024 * 1024;

export class BinaryData extends Error {
  message = "it is binary data";
}

/**
 * @param {string} path
 * @returns {InputFile}
 */
export function readInput(path) {
  const name = path === STDIN ? "<stdin>" : normalize(path).split(sep).join("/");
  const bytes = readBytes(path);
  // UTF-16 without a byte order mark can be valid UTF-8, but is full of zeros.
  if (isUtf8(bytes) && !bytes.subarray(0, 4096).includes(0)) {
    return { path, name, bytes, utf8: bytes, encoding: "utf-8" };
  }
  if (bytes.length > START_BYTES && isNoise(bytes.subarray(0, START_BYTES))) throw new BinaryData();
  const { text, encoding } = decode(bytes);
  return { path, name, bytes, utf8: Buffer.from(text), encoding };
}

/** @param {string} path */
export const readText = (path) => readInput(path).utf8.toString();

/**
 * The first {@link START_BYTES} of a file, as text.
 * @param {string} path
 */
export function readStart(path) {
  const [fd, start] = [openSync(path, "r"), Buffer.alloc(START_BYTES)];
  try {
    return decode(start.subarray(0, readSome(fd, start))).text;
  } finally {
    closeSync(fd);
  }
}

/** @param {string} path */
function readBytes(path) {
  if (path === STDIN) return readToEnd(0);
  const fd = openSync(path, "r");
  try {
    return readToEnd(fd);
  } finally {
    closeSync(fd);
  }
}

/** @param {number} fd */
function readToEnd(fd) {
  const { size } = fstatSync(fd);
  if (size > MAX_BYTES) throw tooLarge();
  let buffer = Buffer.allocUnsafe(size > 0 ? size + 1 : 1024 * 1024);
  let length = 0;
  for (;;) {
    const more = readSome(fd, buffer.subarray(length));
    if (more === 0) return buffer.subarray(0, length);
    length += more;
    if (length > MAX_BYTES) throw tooLarge();
    if (length === buffer.length) {
      // Straight to the limit: untouched pages cost nothing, and doubling would leave copies.
      const larger = Buffer.allocUnsafe(MAX_BYTES + 1);
      buffer.copy(larger);
      buffer = larger;
    }
  }
}

const tooLarge = () => new Error(`it is larger than the limit of ${MAX_BYTES / 1024 / 1024} MiB`);
