// Reads the files that a search found. A large one that is none of netvet's business ends no run.
import { statSync } from "node:fs";
import { paths as choosePaths } from "../../index.js";
import { LARGE_BYTES } from "../../sniff.js";
import { complain, showProgress } from "../output/stream.js";
import { BinaryData, MAX_BYTES, readInput, readStart } from "./read.js";

/** @import { InputFile } from "./read.js" */

/**
 * @param {string[]} paths
 * @param {InputFile[]} named They have the first claim on the room in a request.
 * @param {(path: string, error: unknown) => void} unreadable
 */
export function readFound(paths, named, unreadable) {
  let room = named.reduce((left, { utf8 }) => left - utf8.length, MAX_BYTES);
  /** @type {Map<string, InputFile>} */
  const files = new Map();
  // Smallest first, so that what does not fit is the dump and not the configuration.
  const sized = paths.map((path) => ({ path, size: sizeOf(path) }));
  for (const { path, size } of sized.sort((a, b) => a.size - b.size)) {
    showProgress(`Reading file ${files.size + 1} of ${paths.length}…`);
    try {
      if (size > LARGE_BYTES && isUnrelated(path)) {
        complain(`note: skipped ${path}: it is large, and starts like nothing that netvet reads`);
        continue;
      }
      const file = size <= room ? readInput(path) : undefined;
      if (!file || file.utf8.length > room) {
        throw new Error(`with it, the input is larger than ${MAX_BYTES / 1024 / 1024} MiB`);
      }
      room -= file.utf8.length;
      files.set(path, file);
    } catch (error) {
      if (error instanceof BinaryData) complain(`note: skipped ${path}: ${error.message}`);
      else unreadable(path, error);
    }
  }
  return paths.flatMap((path) => files.get(path) ?? []);
}

/**
 * Zero for a file that cannot be reached: reading it gives the cause.
 * @param {string} path
 */
function sizeOf(path) {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

/** @param {string} path */
function isUnrelated(path) {
  return choosePaths({ large: [{ name: path, start: readStart(path) }] }).unrelated.length > 0;
}
