// Finds the files to check in a folder.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { paths } from "../../index.js";
import { contains } from "./ancestors.js";
import { gitignoreIn, gitignoresAbove, isIgnored, layer } from "./ignores.js";

/** @import { Dirent } from "node:fs" */
/** @import { Layer } from "./ignores.js" */
/** @import { Project } from "./settings.js" */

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
  const view = paths({ found: [withSlashes(root)] }).byName.length > 0 ? root : "";
  /** Links wait for the real folders, so that a folder is reported under its own name. */
  const pending = [{ folder: root, outer: gitignoresAbove(root).filter(sparingRoot), view }];

  /**
   * @param {string} folder
   * @param {Layer[]} outer
   * @param {string} view The folder above whose links count under their own names, if any.
   */
  function enter(folder, outer, view) {
    const real = realpathSync(folder);
    const identity = `${view}\0${real}`;
    if (entered.has(identity)) return;
    entered.add(identity);

    const gitignores = [...gitignoreIn(folder), ...outer];
    const layers = [...excluded, ...gitignores];
    const entries = readdirSync(folder, { withFileTypes: true }).sort(linksLast);
    const worth = worthOpening(folder, entries);
    const realFiles = new Set();
    for (const entry of entries) {
      const path = join(folder, entry.name);
      const rules = worth.despiteGitignore(entry.name) ? excluded : layers;
      const wanted = worth.file(entry.name) && !isIgnored(rules, path, false);
      try {
        const isLink = entry.isSymbolicLink();
        const target = isLink ? realpathSync(path) : join(real, entry.name);
        const kind = isLink ? statSync(target) : entry;
        if (kind.isDirectory()) {
          if (!worth.folder(entry.name) || isIgnored(layers, path, true)) continue;
          const inner = view || (worth.perView(entry.name) ? path : "");
          if (!isLink) enter(path, gitignores, inner);
          else if (!contains(target, real)) {
            pending.push({ folder: path, outer: gitignores, view: inner });
          }
        } else if (wanted && kind.isFile() && (view || !realFiles.has(target))) {
          realFiles.add(target);
          files.push(path);
        }
      } catch (error) {
        if (wanted || entry.isDirectory()) unreadable(path, error);
      }
    }
  }

  for (const { folder, outer, view } of pending) {
    try {
      enter(folder, outer, view);
    } catch (error) {
      if (folder === root) throw error;
      unreadable(folder, error);
    }
  }
  return files.sort();
}

/** @param {string} folder */
const withSlashes = (folder) => `${resolve(folder).split(sep).join("/")}/`;

/**
 * What the module makes of a folder's entries. A link may turn out to be a file or a folder.
 * @param {string} folder
 * @param {Dirent[]} entries
 */
function worthOpening(folder, entries) {
  const prefix = withSlashes(folder);
  const found = entries.flatMap((entry) =>
    (entry.isFile() ? [""] : ["", "/"]).map((end) => prefix + entry.name + end),
  );
  const answer = paths({ found });
  const [open, byName] = [new Set(answer.open), new Set(answer.byName)];
  const despiteGitignore = new Set(answer.despiteGitignore);
  return {
    despiteGitignore: (/** @type {string} */ name) => despiteGitignore.has(prefix + name),
    file: (/** @type {string} */ name) => open.has(prefix + name),
    folder: (/** @type {string} */ name) => open.has(`${prefix}${name}/`),
    perView: (/** @type {string} */ name) => byName.has(`${prefix}${name}/`),
  };
}

/**
 * @param {Dirent} a
 * @param {Dirent} b
 */
function linksLast(a, b) {
  return Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()) || (a.name < b.name ? -1 : 1);
}
