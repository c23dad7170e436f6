import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

/** The most that the module may weigh, in gzipped bytes. */
export const GZIP_CEILING = 600_000;

/** @param {string} path */
export const gzippedSize = (path) => gzipSync(readFileSync(path), { level: 9 }).length;
