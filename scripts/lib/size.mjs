import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

/** The most that the module should weigh, in gzipped bytes. It weighs more: `npm run bench` says so. */
export const GZIP_CEILING = 600_000;

/** Just above what it weighs, so that a test notices further growth. This is not the target. */
export const GZIP_GROWTH_GUARD = 1_200_000;

/** @param {string} path */
export const gzippedSize = (path) => gzipSync(readFileSync(path), { level: 9 }).length;
