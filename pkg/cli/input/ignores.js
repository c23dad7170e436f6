// Patterns in .gitignore syntax, each set relative to its own folder.
import { existsSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import ignore from "ignore";
import { ancestors, contains } from "./ancestors.js";
import { readText } from "./read.js";

/** @typedef {{ folder: string, patterns: import("ignore").Ignore }} Layer */

/**
 * @param {string} folder
 * @param {string | string[]} patterns
 * @returns {Layer}
 */
export function layer(folder, patterns) {
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  return { folder: resolve(folder), patterns: matcher };
}

/**
 * The layer of a folder's ignore file, if it has one that can be read.
 * @param {string} folder
 */
export function gitignoreIn(folder, name = ".gitignore") {
  try {
    const path = join(folder, name);
    return statSync(path).isFile() ? [layer(folder, readText(path))] : [];
  } catch {
    return [];
  }
}

/**
 * The layers that reach `folder` from above, nearest first: up to the top of the git checkout, or
 * outside one, up to the working directory.
 * @param {string} folder
 */
export function gitignoresAbove(folder) {
  const chain = ancestors(folder);
  const checkout = chain.find((above) => existsSync(join(above, ".git")));
  return [
    ...chain
      .slice(1)
      .filter((above) => contains(checkout ?? process.cwd(), above))
      .flatMap((above) => gitignoreIn(above)),
    ...(checkout ? gitignoreIn(checkout, ".git/info/exclude") : []),
  ];
}

/**
 * The first layer with an opinion decides.
 * @param {Layer[]} layers
 * @param {string} path
 * @param {boolean} isFolder
 */
export function isIgnored(layers, path, isFolder) {
  const absolute = resolve(path);
  for (const { folder, patterns } of layers) {
    if (absolute === folder || !contains(folder, absolute)) continue;
    const name = relative(folder, absolute).split(sep).join("/");
    const { ignored, unignored } = patterns.test(isFolder ? `${name}/` : name);
    if (ignored || unignored) return ignored;
  }
  return false;
}
