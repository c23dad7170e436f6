// GitHub Actions workflow commands, which annotate a pull request.
import { appendFileSync } from "node:fs";
import { causeOf } from "../failure.js";
import { annotationLines, checkoutPath } from "./annotation.js";
import { printable, withoutLogCommands } from "./escape.js";
import { stepSummary } from "./step-summary.js";
import { complain, write } from "./stream.js";
import { fileAndLine } from "./text.js";

/** @import { Finding } from "../../types.js" */

const COMMANDS = { error: "error", warning: "warning", note: "notice" };

/** Of each level, GitHub puts this many on the pull request. The others show only in the log. */
const SHOWN_PER_LEVEL = 10;

/** @param {Finding[]} findings */
export function annotate(findings) {
  const levels = Object.keys(COMMANDS).map((level) =>
    findings.filter(({ severity }) => severity === level).sort(refusedFirst),
  );
  const commands = levels.flat().map(workflowCommand);
  write(commands.map((command) => `${command}\n`).join(""));

  const unshown = levels.flatMap((level) => level.slice(SHOWN_PER_LEVEL));
  const path = process.env.GITHUB_STEP_SUMMARY;
  if (!path || unshown.length === 0) return;
  try {
    appendFileSync(path, stepSummary(unshown));
  } catch (error) {
    complain(`warning: cannot write the step summary: ${causeOf(error)}`);
  }
}

/**
 * @param {Finding} a
 * @param {Finding} b
 */
const refusedFirst = (a, b) => Math.sign(b.rejectedBy.length) - Math.sign(a.rejectedBy.length);

/** @param {Finding} finding */
function workflowCommand(finding) {
  const { file, span, severity, rule, related } = finding;
  const oneLine = span?.start.line === span?.end.line ? span : undefined;
  const properties = Object.entries({
    file: file && checkoutPath(file),
    line: span?.start.line,
    endLine: span?.end.line,
    // GitHub takes columns only within one line.
    col: oneLine?.start.column,
    endColumn: oneLine?.end.column,
    title: `netvet ${rule}`,
  })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${encode(printable(String(value)), /[%:,]/g)}`);
  const places = related.map((place) =>
    printable([fileAndLine(place), place.message].filter(Boolean).join(": ")),
  );
  const message = [...annotationLines(finding), ...places].join("\n");
  return `::${COMMANDS[severity]} ${properties.join(",")}::${encode(message, /[%\n]/g)}`;
}

/**
 * @param {string} text
 * @param {RegExp} special
 */
const encode = (text, special) => withoutLogCommands(text).replace(special, encodeURIComponent);
