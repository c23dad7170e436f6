// Writing a generated repository, and timing the command on a folder.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { race, row, runProcess } from "./race.mjs";

/**
 * @param {string} folder
 * @param {string[][]} files Each a path and a text.
 */
export function writeFiles(folder, files) {
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/**
 * @param {string} work
 * @param {string[]} command
 * @param {string} folder
 * @param {number} target
 */
export function againstParsing(work, command, folder, target) {
  const check = () => runProcess([...command, folder]);
  const parse = () => runProcess([process.execPath, "benches/parse-folder.mjs", folder]);
  row(work, "js-yaml", race({ rounds: 15 }, check, parse), target);
}
