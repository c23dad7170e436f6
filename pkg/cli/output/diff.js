import { structuredPatch } from "diff";
import { printable } from "./escape.js";
import { bold, frame, green, red } from "./style.js";

/**
 * A unified diff, which `patch -p0` applies.
 * @param {string} name
 * @param {string} before
 * @param {string} after
 */
export function diffLines(name, before, after) {
  const { hunks } = structuredPatch(name, name, before, after, "", "", { context: 3 });
  // The tab tells `patch` where a name with spaces ends.
  const label = printable(name) + (name.includes(" ") ? "\t" : "");
  return [
    bold(`--- ${label}`),
    bold(`+++ ${label}`),
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      frame(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
      ...lines.map(shown),
    ]),
  ];
}

/** @param {string} line */
function shown(line) {
  // A byte order mark and a CRLF line end are the file's own, and the diff must match them.
  const text = line.replace(/[^\ufeff\r]+|\r(?!$)/g, printable);
  if (line.startsWith("-")) return red(text);
  return line.startsWith("+") ? green(text) : text;
}
