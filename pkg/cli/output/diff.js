import { lstatSync } from "node:fs";
import { isAbsolute } from "node:path";
import { structuredPatch } from "diff";
import { inertLine, printable } from "./escape.js";
import { STDOUT, terminal } from "./stream.js";
import { bold, frame, green, red } from "./style.js";

/** @import { InputFile } from "../input/read.js" */

/**
 * A unified diff for `patch -p0`, and the reason if that would not apply it.
 * @param {InputFile} file
 * @param {string} after
 */
export function diffOf(file, after) {
  const { name } = file;
  const { hunks } = structuredPatch(name, name, file.utf8.toString(), after, "", "", {
    context: 3,
  });
  // The tab tells `patch` where a name with spaces ends.
  const label = printable(name) + (name.includes(" ") ? "\t" : "");
  const isOnScreen = Boolean(terminal(STDOUT));
  const lines = [
    bold(`--- ${label}`),
    bold(`+++ ${label}`),
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      frame(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
      ...lines.map((line) => coloured(escaped(line, isOnScreen))),
    ]),
  ];
  const isAltered = (/** @type {string} */ line) => inertLine(escaped(line, false)) !== line;
  const hasEscapes = printable(name) !== name || hunks.some(({ lines }) => lines.some(isAltered));
  return { lines, obstacle: obstacleTo(file, hasEscapes) };
}

/**
 * @param {InputFile} file
 * @param {boolean} hasEscapes
 */
function obstacleTo({ name, path, encoding }, hasEscapes) {
  if (encoding !== "utf-8") return `the patch is UTF-8, and the file is ${encoding}`;
  if (hasEscapes) return "it shows control characters or CI commands as escapes";
  if (isAbsolute(path) || name.startsWith("../")) return "the file is not named from this folder";
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? "the file is a symbolic link" : undefined;
}

/**
 * A byte order mark and a CRLF line end are the file's own, and the diff must match them. So must
 * the invisible characters that a fix removes, unless a person is reading it.
 * @param {string} line
 * @param {boolean} isOnScreen
 */
function escaped(line, isOnScreen) {
  const shown = isOnScreen ? /[^\ufeff\r]+|\r(?!$)/g : /[^\ufeff\u200b-\u200d\r]+|\r(?!$)/g;
  return line.replace(shown, printable);
}

/** @param {string} line */
function coloured(line) {
  if (line.startsWith("-")) return red(line);
  return line.startsWith("+") ? green(line) : line;
}
