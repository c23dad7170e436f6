// Findings as a Markdown table, for the summary page of a GitHub Actions run.
import { annotationLines, checkoutPath } from "./annotation.js";
import { printable } from "./escape.js";
import { count } from "./layout.js";
import { fileAndLine } from "./text.js";

/** @import { Finding } from "../../types.js" */

/** GitHub drops the whole of a summary that passes 1 MiB, and the step may write more than this. */
const MAX_BYTES = 512 * 1024;

/** @param {Finding[]} findings */
export function stepSummary(findings) {
  const rows = [];
  let bytes = 0;
  for (const row of findings.map(tableRow)) {
    bytes += Buffer.byteLength(row);
    if (bytes > MAX_BYTES) break;
    rows.push(row);
  }
  const left = findings.length - rows.length;
  return [
    `\n### netvet: ${count(findings.length, "finding")} beyond the annotations\n\n`,
    "| level | place | rule | finding |\n| --- | --- | --- | --- |\n",
    ...rows,
    left > 0 ? `\nOnly in the step's log: ${count(left, "more finding")}.\n` : "",
  ].join("");
}

/** @param {Finding} finding */
function tableRow(finding) {
  const place = fileAndLine({ ...finding, file: finding.file && checkoutPath(finding.file) });
  const text = annotationLines(finding).map(literal).join("<br>");
  return `| ${finding.severity} | ${literal(printable(place))} | ${finding.rule} | ${text} |\n`;
}

/** @param {string} text */
const literal = (text) => text.replace(/[\\`*_[\]<>|&~$]/g, "\\$&");
