import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

/** The package's two modules, each with the most that it may weigh in gzipped bytes. */
export const CEILINGS = [
  { name: "the lean module", path: "pkg/documents/wasm/netvet_bg.wasm", ceiling: 600_000 },
  { name: "the whole module", path: "pkg/wasm/netvet_bg.wasm", ceiling: 1_400_000 },
];

/** The lean module is past its ceiling. Until it is brought under, it may at least not pass this. */
export const LEAN_MODULE_TODAY = 860_000;

/** @param {string} path */
export const gzippedSize = (path) => gzipSync(readFileSync(path), { level: 9 }).length;
