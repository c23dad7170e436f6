// Finds the files to check in a folder.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { contains } from "./ancestors.js";
import { gitignoreIn, gitignoresAbove, isIgnored, layer } from "./ignores.js";
import { isCandidate, VARIABLE_FOLDERS } from "./kinds.js";

/** @import { Dirent } from "node:fs" */
/** @import { Layer } from "./ignores.js" */
/** @import { Project } from "./settings.js" */

const NEVER_ENTERED = [".git", "node_modules"];

/**
 * @param {string} root
 * @param {Project} project
 * @param {(path: string, error: unknown) => void} unreadable
 */
export function filesUnder(root, project, unreadable) {
  // Whoever names an ignored folder wants it checked.
  const sparingRoot = (/** @type {Layer} */ rules) => !isIgnored([rules], root, true);
  const excluded = [layer(project.folder, project.exclude)].filter(sparingRoot);

  /** @type {string[]} */
  const files = [];
  const entered = new Set();
  /** Links wait for the real folders, so that a folder is reported under its own name. */
  const pending = [{ folder: root, outer: gitignoresAbove(root).filter(sparingRoot) }];

  /**
   * @param {string} folder
   * @param {Layer[]} outer
   */
  function enter(folder, outer) {
    const real = realpathSync(folder);
    // Inventories share variables through links, and each needs its own view of them.
    const variables = variablesRoot(folder);
    const identity = `${variables}\0${real}`;
    if (entered.has(identity)) return;
    entered.add(identity);

    const gitignores = [...gitignoreIn(folder), ...outer];
    const layers = [...excluded, ...gitignores];
    const realFiles = new Set();
    for (const entry of readdirSync(folder, { withFileTypes: true }).sort(linksLast)) {
      const path = join(folder, entry.name);
      const wanted = isCandidate(entry.name, variables !== "") && !isIgnored(layers, path, false);
      try {
        const isLink = entry.isSymbolicLink();
        const target = isLink ? realpathSync(path) : join(real, entry.name);
        const kind = isLink ? statSync(target) : entry;
        if (kind.isDirectory()) {
          if (NEVER_ENTERED.includes(entry.name) || isIgnored(layers, path, true)) continue;
          if (!isLink) enter(path, gitignores);
          else if (!contains(target, real)) pending.push({ folder: path, outer: gitignores });
        } else if (wanted && kind.isFile() && (variables || !realFiles.has(target))) {
          realFiles.add(target);
          files.push(path);
        }
      } catch (error) {
        if (wanted || entry.isDirectory()) unreadable(path, error);
      }
    }
  }

  for (const { folder, outer } of pending) {
    try {
      enter(folder, outer);
    } catch (error) {
      if (folder === root) throw error;
      unreadable(folder, error);
    }
  }
  return files.sort();
}

/**
 * The outermost group_vars or host_vars that holds `folder`, or "".
 * @param {string} folder
 */
function variablesRoot(folder) {
  const parts = resolve(folder).split(sep);
  const depth = parts.findIndex((part) => VARIABLE_FOLDERS.includes(part));
  return parts.slice(0, depth + 1).join(sep);
}

/**
 * @param {Dirent} a
 * @param {Dirent} b
 */
function linksLast(a, b) {
  return Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()) || (a.name < b.name ? -1 : 1);
}
