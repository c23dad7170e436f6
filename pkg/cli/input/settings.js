// `.netvet.yaml`, with the command line laid over it.
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { settings } from "../../index.js";
import { attempt } from "../failure.js";
import { ancestors, contains } from "./ancestors.js";
import { readText } from "./read.js";

/** @import { Options, Settings } from "../../types.js" */
/** @import { Flags } from "../arguments.js" */

const SETTINGS_FILE = ".netvet.yaml";
const BASELINE_FILE = ".netvet-baseline.json";

/** @typedef {Settings & { folder: string, baselinePath: string }} Project Its paths start at `folder`. */

/**
 * @param {string[]} paths
 * @param {Flags} flags
 * @returns {Project}
 */
export function loadProject(paths, flags) {
  const withSettings = folderWith(SETTINGS_FILE, paths);
  const saved = withSettings
    ? readSettings(withSettings)
    : { options: {}, exclude: [], strict: false };
  const folder = withSettings ?? folderWith(BASELINE_FILE, paths) ?? ".";
  const baselinePath = relative(".", join(folder, BASELINE_FILE));
  const hasBaseline = !flags["no-baseline"] && existsSync(baselinePath);
  const reserved = [saved.options.reserved ?? [], (flags.reserved ?? []).map(reservedText)].flat();
  const options = {
    ...saved.options,
    ...(flags["kubernetes-version"] && { kubernetesVersion: flags["kubernetes-version"] }),
    ...(flags.grouping && { grouping: /** @type {Options["grouping"]} */ (flags.grouping) }),
    ...(hasBaseline && { baseline: readBaseline(baselinePath) }),
    root: { folder: resolve(folder), namesFrom: resolve(".") },
    reserved,
  };
  return { ...saved, options, folder, baselinePath, strict: flags.strict ?? saved.strict };
}

/**
 * The nearest folder with this file that holds every path; failing that, the working directory's.
 * @param {string} name
 * @param {string[]} paths
 */
function folderWith(name, paths) {
  const absolute = paths.map((path) => resolve(path));
  const shared = ancestors(paths[0] ?? ".").filter((folder) =>
    absolute.every((path) => contains(folder, path)),
  );
  return [...shared, ...ancestors(".")].find((folder) => existsSync(join(folder, name)));
}

/** @param {string} folder */
function readSettings(folder) {
  const path = relative(".", join(folder, SETTINGS_FILE));
  return attempt(`use ${path}`, () => settings({ input: readText(path) }));
}

/** @param {string} path */
const readBaseline = (path) => attempt(`use ${path}`, () => JSON.parse(readText(path)));

/** @param {string} value */
function reservedText(value) {
  const holdsAddress = /\d\.\d+\.\d|:/.test(value);
  if (holdsAddress && !existsSync(value)) return value;
  return attempt(`read --reserved ${value}`, () => {
    const text = readText(value);
    // What a failed `ssh node ip route` leaves behind.
    if (text.trim() === "") throw new Error("it is empty");
    return text;
  });
}
