import { encode } from "../../encoding.js";
import { fix } from "../../index.js";
import { usageFailure } from "../arguments.js";
import { causeOf, EXIT } from "../failure.js";
import { STDIN } from "../input/read.js";
import { loadInput } from "../input/sources.js";
import { diffOf } from "../output/diff.js";
import { printable } from "../output/escape.js";
import { count } from "../output/layout.js";
import { replaceFile } from "../output/replace-file.js";
import { complain, print, printJson, STDERR, STDOUT, write } from "../output/stream.js";
import { green } from "../output/style.js";
import { summaryLines } from "../output/summary.js";
import { findingLines } from "../output/text.js";

/** @import { FixResult } from "../../types.js" */
/** @import { InputFile } from "../input/read.js" */

/** @typedef {{ file: InputFile, name: string, text: string, utf8: Buffer }} Fixed */

/** @param {import("../arguments.js").Invocation} invocation */
export async function run(invocation) {
  const { flags, operands } = invocation;
  const json = flags.format === "json";
  const filtering = operands.includes(STDIN);
  if (filtering && operands.length > 1) throw usageFailure("fix", "give either - or paths");

  const { files, sources, statusOf } = await loadInput(invocation);
  const result = fix({ ...sources, unsafe: flags.unsafe ?? false });
  const fixed = pair(files, result);
  const changed = fixed.filter(({ file, utf8 }) => !utf8.equals(file.utf8));

  if (!flags.diff && !filtering && !saveAll(changed)) return EXIT.couldNotRun;

  if (json) {
    printJson(result);
  } else if (flags.diff) {
    for (const one of changed) printDiff(one);
    print([`Would apply ${tally(result, changed)}; nothing was written.`], STDERR);
  } else {
    if (filtering) write(encode(fixed[0].text, fixed[0].file.encoding));
    print(account(result, fixed, changed), filtering ? STDERR : STDOUT);
  }
  if (result.unfinished) complain(`fix stopped early: ${result.unfinished}`);
  return flags.diff && changed.length > 0 ? EXIT.faults : statusOf(result.report);
}

/**
 * @param {InputFile[]} files
 * @param {FixResult} result
 * @returns {Fixed[]}
 */
function pair(files, result) {
  const texts = new Map(result.files.map(({ name, text }) => [name, text]));
  return files.map((file) => {
    const text = texts.get(file.name) ?? file.utf8.toString();
    return { file, name: file.name, text, utf8: Buffer.from(text) };
  });
}

/** @param {Fixed} fixed */
function printDiff({ file, text }) {
  const { lines, obstacle } = diffOf(file, text);
  print(lines);
  if (obstacle) complain(`patch -p0 cannot apply this to ${file.name}: ${obstacle}`);
}

/**
 * Writes every file that it can, and says whether that was all.
 * @param {Fixed[]} changed
 */
function saveAll(changed) {
  const saved = changed.filter(({ file, text }) => {
    try {
      replaceFile(file.path, file.bytes, encode(text, file.encoding));
      return true;
    } catch (error) {
      complain(`cannot write ${file.name}: ${causeOf(error)}`);
      return false;
    }
  });
  if (saved.length === changed.length) return true;
  for (const { name } of saved) complain(`wrote ${name}`);
  return false;
}

/**
 * What was done, then what is left.
 * @param {FixResult} result
 * @param {Fixed[]} fixed
 * @param {Fixed[]} changed
 */
function account(result, fixed, changed) {
  const { applied, report } = result;
  return [
    ...applied.map(
      ({ rule, file, title }) => `${green(`fixed[${rule}]`)}: ${printable(`${file}: ${title}`)}`,
    ),
    applied.length > 0 ? `Applied ${tally(result, changed)}.` : "Nothing was changed.",
    "",
    ...findingLines(report.findings, fixed),
    ...summaryLines(report),
  ];
}

/**
 * @param {FixResult} result
 * @param {Fixed[]} changed
 */
function tally({ applied }, changed) {
  return `${count(applied.length, "fix")} to ${count(changed.length, "file")}`;
}
