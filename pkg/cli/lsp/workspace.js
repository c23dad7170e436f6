// The editor's folders as the command would read them, with unsaved text in place of what is on disk.
import { existsSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { paths as choosePaths, describe, validate } from "../../index.js";
import { attempt, causeOf } from "../failure.js";
import { contains } from "../input/ancestors.js";
import { readFound } from "../input/found.js";
import { isIgnored, layer } from "../input/ignores.js";
import { loadProject } from "../input/settings.js";
import { filesUnder } from "../input/walk.js";

/** @import { TextDocument } from "vscode-languageserver-textdocument" */
/** @import { DescribedCluster, Sources } from "../../types.js" */
/** @import { Project } from "../input/settings.js" */

/** Files that were checked together, as they were at one moment. */
export class Snapshot {
  #sources;
  #folder;
  #openUris;
  /** @type {DescribedCluster[] | undefined} */
  #clusters;

  /**
   * @param {Sources} sources
   * @param {string} folder Where the files' names start.
   * @param {Map<string, string>} openUris By file name. An editor knows a document by its own spelling.
   */
  constructor(sources, folder, openUris) {
    this.#sources = sources;
    this.#folder = folder;
    this.#openUris = openUris;
    this.report = validate(sources);
  }

  /** Worked out for the first hover, and not on every keystroke. */
  get clusters() {
    this.#clusters ??= describe(this.#sources).clusters;
    return this.#clusters;
  }

  /** @param {string} file */
  uriOf(file) {
    return this.#openUris.get(file) ?? pathToFileURL(resolve(this.#folder, file)).href;
  }

  /** @param {string} uri Of an open document. */
  fileAt(uri) {
    return [...this.#openUris].find(([, open]) => open === uri)?.[0];
  }
}

/**
 * Nothing for another scheme, or for another machine's file.
 * @param {string} uri
 */
export function pathOf(uri) {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} folder
 * @param {{ uri: string }} document
 */
export function holds(folder, { uri }) {
  const path = pathOf(uri);
  return path !== undefined && contains(folder, path);
}

/**
 * The verdict of `netvet .` in `folder`. The disk is read anew each time: not every editor reports
 * what a checkout or another program changes.
 * @param {string} folder
 * @param {TextDocument[]} documents Those that are open in it.
 * @param {(problem: string) => void} warn
 */
export function checkFolder(folder, documents, warn) {
  /** @type {(path: string, error: unknown) => void} */
  const unreadable = (path, error) => warn(`skipped ${path}: ${causeOf(error)}`);
  attempt(`read ${folder}`, () => process.chdir(folder));
  const project = loadProject(["."], {});
  const onDisk = attempt(`read ${folder}`, () => filesUnder(".", project, unreadable));

  const files = [];
  const openUris = new Map();
  const closed = new Set(onDisk);
  for (const document of documents) {
    const path = relative(folder, fileURLToPath(document.uri));
    if (!closed.delete(path) && !isNewFile(path, project)) continue;
    const name = withSlashes(path);
    files.push({ name, input: document.getText(), required: false });
    openUris.set(name, document.uri);
  }
  const read = readFound([...closed], [], unreadable);
  const all = [...files, ...read.map(({ name, utf8 }) => ({ name, input: utf8, required: false }))];
  // In the command's order, whichever files are open.
  all.sort((a, b) => (a.name < b.name ? -1 : 1));
  return new Snapshot({ files: all, options: project.options }, folder, openUris);
}

/**
 * A document in none of the editor's folders.
 * @param {TextDocument} document
 */
export function checkAlone(document) {
  const path = pathOf(document.uri);
  const name = path ? withSlashes(path) : "untitled.yaml";
  const options = path && existsSync(dirname(path)) ? settingsOf(path) : {};
  const files = [{ name, input: document.getText(), required: false }];
  return new Snapshot({ files, options }, ".", new Map([[name, document.uri]]));
}

/** @param {string} path */
function settingsOf(path) {
  // Or the settings of the folder that was checked last would apply.
  attempt(`read ${dirname(path)}`, () => process.chdir(dirname(path)));
  return loadProject([path], {}).options;
}

/**
 * Not saved yet, and one that the command would read if it were.
 * @param {string} path
 * @param {Project} project
 */
function isNewFile(path, { folder, exclude }) {
  if (existsSync(path) || isIgnored([layer(folder, exclude)], path, false)) return false;
  return choosePaths({ found: [withSlashes(resolve(path))] }).open.length > 0;
}

/** @param {string} path */
const withSlashes = (path) => path.split(sep).join("/");
