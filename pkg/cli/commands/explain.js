import { rules } from "../../index.js";
import { EXIT, Failure } from "../failure.js";
import { pageWidth, wrap } from "../output/layout.js";
import { print, printJson } from "../output/stream.js";
import { bold, bySeverity } from "../output/style.js";
import { table } from "../output/table.js";

/** @import { RuleInfo } from "../../types.js" */

/** @param {import("../arguments.js").Invocation} invocation */
export function run({ operands: [id], flags }) {
  const all = rules();
  const rule = id === undefined ? undefined : find(all, id);
  if (flags.format === "json") printJson(rule ?? all);
  else print(rule ? explanation(rule) : index(all));
  return EXIT.clean;
}

/**
 * @param {RuleInfo[]} all
 * @param {string} id
 */
function find(all, id) {
  const rule = all.find((candidate) => candidate.id === id);
  if (rule) return rule;
  const words = id.toLowerCase().split(/[-_ ]/);
  const shared = all.map(
    (other) => other.id.split("-").filter((word) => words.includes(word)).length,
  );
  const most = Math.max(1, ...shared);
  const near = all.filter((_, i) => shared[i] === most).map((other) => other.id);
  const hint =
    near.length > 0 ? `did you mean ${near.join(" or ")}?` : "`netvet explain` lists them";
  throw new Failure(`no rule "${id}"; ${hint}`);
}

/** @param {RuleInfo[]} all */
function index(all) {
  const rows = all.map(({ id, severity, summary }) => [id, severity, summary]);
  return table(rows, ["RULE", "SEVERITY", "SUMMARY"]);
}

/** @param {RuleInfo} rule */
function explanation({ id, severity, summary, explanation, old, bad, good }) {
  return [
    bySeverity[severity](`${severity}[${id}]`),
    ...prose(summary).map(bold),
    "",
    ...prose(explanation),
    ...(old ? example("Given the previous version", old) : []),
    ...example("Reported", bad),
    ...example("Not reported", good),
  ];
}

/** @param {string} text */
const prose = (text) => text.split("\n").flatMap((line) => wrap(line, Math.min(pageWidth(), 100)));

/**
 * @param {string} title
 * @param {string} text
 */
function example(title, text) {
  const lines = text.trimEnd().split("\n");
  return ["", bold(`${title}:`), "", ...lines.map((line) => `    ${line}`.trimEnd())];
}
