// From a command line to the arguments of an operation that reads configuration.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { paths as choosePaths } from "../../index.js";
import { START_BYTES } from "../../sniff.js";
import { usageFailure } from "../arguments.js";
import { attempt, causeOf, EXIT } from "../failure.js";
import { count } from "../output/layout.js";
import { complain, showProgress } from "../output/stream.js";
import { readInput, STDIN } from "./read.js";
import { loadProject } from "./settings.js";

/** @import { Report, Sources } from "../../types.js" */
/** @import { Invocation } from "../arguments.js" */
/** @import { InputFile } from "./read.js" */
/** @import { Project } from "./settings.js" */

const LONG_CHECK_BYTES = 16 * 1024 * 1024;

/** @typedef {{ files: InputFile[], sources: Sources, baselinePath: string, statusOf(report: Report): number }} Input */

/**
 * @param {Invocation} invocation
 * @returns {Promise<Input>}
 */
export async function loadInput(invocation) {
  const { operands, flags } = invocation;
  const folders = operands.filter(isFolder);
  checkOperands(invocation, folders);
  const named = distinct(operands.filter((path) => !folders.includes(path))).map(readNamed);
  const old = flags.old === undefined ? undefined : readNamed(flags.old);
  const update = old && { old: old.utf8, oldName: old.name };

  const project = loadProject(operands, flags);
  const roots = [...folders, ...foldersBeside(named)];
  const { found, unread } = await search(roots, named, project);
  const files = [
    ...named.map(({ name, utf8 }) => ({ name, input: utf8, required: true, ...update })),
    ...found.map(({ name, utf8 }) => ({ name, input: utf8, required: false })),
  ];
  const bytes = files.reduce((sum, { input }) => sum + input.length, 0);
  showProgress(`Checking ${count(files.length, "file")}…`, bytes > LONG_CHECK_BYTES);
  return {
    // Findings can lie in the old version too.
    files: [...named, ...found, ...(old && old.name !== named[0].name ? [old] : [])],
    sources: { files, options: project.options },
    baselinePath: project.baselinePath,
    statusOf({ valid, summary }) {
      const doubtful = summary.warnings + unread > 0;
      return !valid || (project.strict && doubtful) ? EXIT.faults : EXIT.clean;
    },
  };
}

/**
 * @param {Invocation} invocation
 * @param {string[]} folders
 */
function checkOperands({ command, operands, flags }, folders) {
  if (operands.length === 0) {
    throw usageFailure(command, "name a file, a folder, or - for standard input");
  }
  if (flags.old !== undefined && (operands.length > 1 || folders.length > 0)) {
    throw usageFailure(command, "--old goes with exactly one file");
  }
  if ([operands, flags.old, flags.reserved].flat().filter((path) => path === STDIN).length > 1) {
    throw usageFailure(command, "standard input (-) can be read only once");
  }
}

/**
 * Reads what the folders hold beyond the named files. One that cannot be read gets a warning.
 * @param {string[]} folders
 * @param {InputFile[]} named
 * @param {Project} project
 */
async function search(folders, named, project) {
  if (folders.length === 0) return { found: [], unread: 0 };
  const { filesUnder } = await import("./walk.js");
  const { readFound } = await import("./found.js");
  let unread = 0;
  /** @type {(path: string, error: unknown) => void} */
  const unreadable = (path, error) => {
    unread++;
    complain(`warning: skipped ${path}: ${causeOf(error)}`);
  };
  const paths = distinct(folders).flatMap((folder) =>
    attempt(`read ${folder}`, () => filesUnder(folder, project, unreadable)),
  );
  const unnamed = distinct([...named.map(({ path }) => path), ...paths]).slice(named.length);
  return { found: readFound(unnamed, named, unreadable), unread };
}

/** @param {string} path */
const readNamed = (path) =>
  attempt(`read ${path === STDIN ? "standard input" : path}`, () => readInput(path));

/**
 * The folders that named files mean little without, such as an inventory's variables.
 * @param {InputFile[]} files
 */
function foldersBeside(files) {
  const named = files
    .filter(({ path }) => path !== STDIN)
    .map(({ name, utf8 }) => ({ name, start: utf8.toString("utf8", 0, START_BYTES) }));
  return choosePaths({ named }).beside.filter(isFolder);
}

/** @param {string} path */
function isFolder(path) {
  try {
    return path !== STDIN && Boolean(statSync(path, { throwIfNoEntry: false })?.isDirectory());
  } catch {
    return false;
  }
}

/**
 * The first spelling of each path.
 * @param {string[]} paths
 */
function distinct(paths) {
  const seen = new Set();
  return paths.filter((path) => !seen.has(resolve(path)) && seen.add(resolve(path)));
}
