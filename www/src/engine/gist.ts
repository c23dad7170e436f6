// What a colleague must see: the findings and the map, of all clusters or of one.
import type { DescribedCluster, DescribeResult, Finding, Location } from "netvet";

/** Masking moves columns, and a link may hold fewer files than a cluster lists. */
const INCIDENTAL = new Set(["column", "files", "paths"]);

const asText = (value: unknown) =>
  JSON.stringify(value, (key, inner) => (INCIDENTAL.has(key) ? undefined : inner));
const lineOf = ({ file, span }: Location) => [file, span?.start.line];

function ofFinding(finding: Finding) {
  const { rule, severity, message, related } = finding;
  return asText([rule, severity, message, [finding, ...related].map(lineOf)]);
}

function ofAll({ clusters, report }: DescribeResult) {
  const { findings, unjoined, changes, summary } = report;
  const lacks = report.clusters.map((account) => account.lacks);
  const gaps = [unjoined, lacks, summary.unchecked > 0, Boolean(summary.compared)];
  return asText([findings.map(ofFinding), clusters, changes, gaps]);
}

/** Its name may have told it from a cluster that stays behind. */
const ofCluster = (cluster: DescribedCluster) => asText({ ...cluster, name: undefined });

/** `text` has every value that is shown, and `isIn` says whether another result shows the same. */
export function gistOf(whole: DescribeResult, clusterName?: string) {
  const chosen = whole.clusters.find(({ name }) => name === clusterName);
  if (!chosen) {
    const text = ofAll(whole);
    return { text, isIn: (result: DescribeResult) => ofAll(result) === text };
  }

  const members = new Set(chosen.files.map(({ file }) => file));
  const isAboutIt = ({ cluster, file }: Finding) =>
    cluster === chosen.name || (members.has(file) && (cluster?.includes(chosen.name) ?? true));
  const allowed = new Set(whole.report.findings.map(ofFinding));
  const required = whole.report.findings.filter(isAboutIt).map(ofFinding);
  const drawn = ofCluster(chosen);
  function isIn({ clusters, report }: DescribeResult) {
    const found = report.findings.map(ofFinding);
    return (
      clusters.some((cluster) => ofCluster(cluster) === drawn) &&
      required.every((finding) => found.includes(finding)) &&
      found.every((finding) => allowed.has(finding))
    );
  }
  return { text: [drawn, ...required].join("\n"), isIn };
}
