// The last lines of a text report.
import { accountOf } from "./account.js";
import { count, pageWidth, wrap } from "./layout.js";
import { bold } from "./style.js";

/** @import { Report } from "../../types.js" */

const SITE_UNKNOWN =
  "Not checked against the site's own network: add --reserved CIDR, or the Nodes.";

/**
 * The verdict, what it does not cover, and what to do next.
 * @param {Report} report
 */
export function summaryLines(report) {
  const { omitted, inBaseline, siteUnknown, compared } = report.summary;
  const further = [
    omitted > 0 ? `Not listed: ${count(omitted, "more finding")}.` : "",
    inBaseline ? `Not listed: ${count(inBaseline, "finding")} in the baseline.` : "",
    compared === undefined ? "" : `Compared ${count(compared, "document")} with the old version.`,
    [accountOf(report), leftOut(report)].filter(Boolean).join(" "),
    siteUnknown ? SITE_UNKNOWN : "",
    fixable(report),
  ];
  const lines = further.filter(Boolean).flatMap((line) => wrap(line, pageWidth()));
  return [bold(verdict(report)), ...lines];
}

/**
 * For a command whose result is not the report: a pointer to it, if it has anything to say.
 * @param {Report} report
 */
export function findingsPointer(report) {
  const { errors, warnings } = report.summary;
  if (errors + warnings === 0) return [];
  return ["", bold(`${tally(report)}: \`netvet check\` shows where.`)];
}

/** @param {Report} report */
function verdict(report) {
  const { summary, kubernetesVersion } = report;
  if (summary.checked === 0) return `${tally(report) || "No findings"}; no document was checked.`;
  const scope = `${count(summary.checked, "document")} (Kubernetes ${kubernetesVersion})`;
  return `${tally(report) || (summary.inBaseline ? "No new faults" : "No faults")} in ${scope}.`;
}

/** @param {Report} report */
function tally({ summary: { errors, warnings, notes } }) {
  return counts({ error: errors, warning: warnings, note: notes });
}

/** @param {Report} report */
function leftOut({ summary: { skipped, unchecked, routesLeftOut = 0 } }) {
  const list = counts({
    "unrelated document": skipped,
    "unknown value": unchecked,
    "default, local or cluster route": routesLeftOut,
  });
  return list && `Skipped ${list}.`;
}

/** @param {Record<string, number>} byNoun */
function counts(byNoun) {
  return Object.entries(byNoun)
    .filter(([, number]) => number > 0)
    .map(([noun, number]) => count(number, noun))
    .join(", ");
}

/** @param {Report} report */
function fixable({ findings }) {
  const safe = findings.filter(({ fix }) => fix?.safe).length;
  const all = findings.filter(({ fix }) => fix).length;
  if (all === 0) return "";
  if (safe === 0) return `\`netvet fix --unsafe\` can repair ${all}.`;
  return `\`netvet fix\` can repair ${safe}${all > safe ? `, or ${all} with --unsafe` : ""}.`;
}
