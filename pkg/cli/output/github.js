// GitHub Actions workflow commands, which annotate a pull request.
import { annotationLines, checkoutPath } from "./annotation.js";
import { printable, withoutLogCommands } from "./escape.js";
import { fileAndLine } from "./text.js";

/** @import { Finding } from "../../types.js" */

const COMMANDS = { error: "error", warning: "warning", note: "notice" };

/** @param {Finding} finding */
export function workflowCommand(finding) {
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
