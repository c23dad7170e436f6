// The report as a SARIF 2.1.0 log, for code-scanning services.
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../../package.json" with { type: "json" };
import { rules } from "../../index.js";
import { annotationLines, checkoutPath } from "./annotation.js";
import { printable } from "./escape.js";

/** @import { Finding, Fix, Location, Related, Report, RuleInfo, Span } from "../../types.js" */

/**
 * @param {Report} report
 * @param {string} anchor The file for a finding that has none: GitHub refuses a result with no place.
 */
export function sarifLog({ findings }, anchor) {
  const reported = new Set(findings.map(({ rule }) => rule));
  const driver = {
    name: "netvet",
    semanticVersion: manifest.version,
    rules: rules()
      .filter(({ id }) => reported.has(id))
      .map(descriptor),
  };
  const results = findings.map((finding) => result({ ...finding, file: finding.file ?? anchor }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", results }],
  };
}

/** @param {RuleInfo} rule */
function descriptor({ id, severity, summary, explanation }) {
  return {
    id,
    shortDescription: message(summary),
    fullDescription: message(explanation),
    help: message(explanation),
    defaultConfiguration: { level: severity },
  };
}

/** @param {Finding} finding */
function result(finding) {
  const { rule, severity, related, fix, rejectedBy, cluster } = finding;
  return {
    ruleId: rule,
    level: severity,
    message: {
      text: [plain(annotationLines(finding).join("\n")), ...related.map(link)].join("\n"),
    },
    locations: [location(finding)],
    relatedLocations: related.map((place, id) => ({
      id,
      ...location(place),
      message: message(printable(place.message)),
    })),
    // SARIF cannot mark a fix as one that needs thought, so only the safe ones are offered.
    fixes: fix?.safe ? [proposal(fix)] : undefined,
    properties: { rejectedBy, cluster },
  };
}

/** @param {string} text */
const message = (text) => ({ text: plain(text) });

/**
 * In a SARIF message `{0}` is a placeholder and `[text](target)` a link.
 * @param {string} text
 */
const plain = (text) => doubleBraces(text.includes("](") ? escapeBrackets(text) : text);

/**
 * GitHub shows a related place only where the message links to it.
 * @param {Related} place
 * @param {number} id
 */
const link = (place, id) => `[${doubleBraces(escapeBrackets(printable(place.message)))}](${id})`;

/** @param {string} text */
const doubleBraces = (text) => text.replace(/[{}]/g, "$&$&");

/** @param {string} text */
const escapeBrackets = (text) => text.replace(/[\\[\]]/g, "\\$&");

/** @param {Location} place */
function location({ file, span, object, path }) {
  const name = [object, path].filter(Boolean).join(" ");
  return {
    physicalLocation: file && { artifactLocation: artifact(file), region: span && region(span) },
    logicalLocations: name ? [{ fullyQualifiedName: name }] : undefined,
  };
}

/** @param {string} file */
function artifact(file) {
  const path = checkoutPath(file);
  if (isAbsolute(path)) return { uri: pathToFileURL(path).href };
  return { uri: path.split("/").map(encodeURIComponent).join("/") };
}

/** @param {Span} span */
function region({ start, end }) {
  return {
    startLine: start.line,
    startColumn: start.column,
    endLine: end.line,
    endColumn: end.column,
  };
}

/** @param {Fix} fix */
function proposal({ title, edits }) {
  const files = [...new Set(edits.map(({ file }) => file))];
  return {
    description: message(printable(title)),
    artifactChanges: files.map((file) => ({
      artifactLocation: artifact(file ?? ""),
      replacements: edits
        .filter((edit) => edit.file === file)
        .map(({ span, text }) => ({ deletedRegion: region(span), insertedContent: { text } })),
    })),
  };
}
