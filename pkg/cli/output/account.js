// What a verdict rests on: the clusters that were found, what they lacked, and why each file joined.
import { FACTS, REASONS } from "../../wording.js";
import { printable } from "./escape.js";
import { count } from "./layout.js";
import { bold } from "./style.js";

/** @import * as T from "../../types.js" */

/** More than this many are counted, and left to `describe`. */
const NAMED = 3;

/**
 * A sentence or two for the end of a report.
 * @param {T.Report} report
 */
export function accountOf({ clusters, unjoined, summary }) {
  if (summary.checked === 0) return "";
  return [clustersFound(clusters), lacked(clusters), tied(unjoined)].filter(Boolean).join(" ");
}

/** @param {T.ClusterAccount[]} clusters */
function clustersFound(clusters) {
  if (clusters.length === 0) return "No cluster found.";
  if (clusters.length > 1)
    return `${count(clusters.length, "cluster")}: ${some(clusters.map(({ name }) => name))}.`;
  const [{ name, files, guessed, declared }] = clusters;
  if (files === 1) return "";
  const from = `${count(files, "file")}${guessed ? `, ${guessed} by a guess` : ""}`;
  return declared ? `Cluster ${printable(name)}: ${from}.` : `One cluster: ${from}.`;
}

/** @param {T.ClusterAccount[]} clusters */
function lacked(clusters) {
  // The summary has a line of its own for the site.
  const lacks = clusters.map(({ lacks }) => lacks.filter(({ fact }) => fact !== "site-networks"));
  const facts = [...new Set(lacks.flat().map(({ fact }) => FACTS[fact]))];
  if (facts.length === 0) return "";
  const where =
    clusters.length > 1 ? ` in ${lacks.filter((own) => own.length > 0).length} of them` : "";
  return `Not known${where}: ${facts.join(", ")}.`;
}

/** @param {string[]} files */
function tied(files) {
  if (files.length === 0) return "";
  return `Joined to none, since several fit: ${some(files)}; see \`clusters\` in .netvet.yaml.`;
}

/** @param {string[]} names */
function some(names) {
  const more = names.length > NAMED ? ` and ${names.length - NAMED} more` : "";
  return names.slice(0, NAMED).map(printable).join(", ") + more;
}

/**
 * A cluster's files for `describe`, under the reasons that they joined for.
 * @param {T.ClusterFile[]} files
 */
export function fileLines(files) {
  /** @type {Map<string, string[]>} */
  const byReason = new Map();
  for (const { file = "", reason, tool, deployedBy = "" } of files) {
    const deployment = tool && deployedBy !== file ? ` (${tool}, from ${deployedBy})` : "";
    const why = printable(`${REASONS[reason]}${deployment}:`);
    if (!byReason.has(why)) byReason.set(why, []);
    byReason.get(why)?.push(`  ${printable(file)}`);
  }
  return [bold("FILES"), ...[...byReason].flat(2)];
}

/** @param {T.Report} report */
export function unjoinedLines({ unjoined }) {
  if (unjoined.length === 0) return [];
  return [
    "",
    bold("Joined to no cluster, since several fit:"),
    ...unjoined.map((file) => `  ${printable(file)}`),
  ];
}

/**
 * Rows of `describe`: each fact that is lacking, and the rules that could not use it.
 * @param {T.ClusterAccount} cluster
 */
export const lackRows = ({ lacks }) =>
  lacks.map(({ fact, checks }) => [FACTS[fact], checks.join(", ")]);
