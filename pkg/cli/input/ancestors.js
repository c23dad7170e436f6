import { dirname, resolve, sep } from "node:path";

/**
 * The absolute path of `folder` and of each folder above it, nearest first.
 * @param {string} folder
 */
export function ancestors(folder) {
  const chain = [resolve(folder)];
  while (dirname(chain[0]) !== chain[0]) chain.unshift(dirname(chain[0]));
  return chain.reverse();
}

/**
 * Whether `path` is `folder` or lies under it. Both are absolute.
 * @param {string} folder
 * @param {string} path
 */
export function contains(folder, path) {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
