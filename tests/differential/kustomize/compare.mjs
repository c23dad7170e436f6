// Sets netvet's findings on a folder against its findings on what kustomize builds from it.
import { ask } from "../compare.mjs";
import { KUSTOMIZE } from "../judges.mjs";
import { realVerdicts } from "../real/verdicts.mjs";
import { generateTree } from "./trees.mjs";

const request = (files) => ({
  op: "validate",
  args: { files: Object.entries(files).map(([name, input]) => ({ name, input })) },
});

const SEVERITIES = ["error", "warning", "note"];

/**
 * All that the findings say, apart from where they are. One literal that fills several fields, or
 * serves several overlays, gets one finding, so those with one rule and message count as their gravest.
 */
function statements(replies) {
  const failures = replies.flatMap(({ error }) => (error ? [`failed: ${error.message}`] : []));
  const alike = new Map();
  for (const finding of replies.flatMap(({ result }) => result?.findings ?? [])) {
    const key = `${finding.rule}: ${finding.message}`;
    alike.set(key, [...(alike.get(key) ?? []), finding]);
  }
  const said = [...alike.values()].map((findings) => {
    const severity = SEVERITIES.find((level) => findings.some((own) => own.severity === level));
    const refusers = [...new Set(findings.flatMap((own) => own.rejectedBy))].sort();
    return `${severity} ${findings[0].rule} [${refusers}]: ${findings[0].message}`;
  });
  return new Set([...failures, ...said]);
}

/** Each tree with netvet's `missing` and `extra` findings. One that kustomize refuses need only get a report. */
export function compareTrees(seed, count, command) {
  const trees = Array.from({ length: count }, (_, index) => generateTree(seed, index));
  const verdicts = realVerdicts(KUSTOMIZE, trees);
  const onFolders = ask(
    command,
    trees.map(({ files }) => request(files)),
  );
  const texts = verdicts.flatMap(({ built = [] }) => built);
  const onBuilt = ask(
    command,
    texts.map((text) => request({ "built.yaml": text })),
  );

  return trees.map((tree, index) => {
    const { refused, built = [] } = verdicts[index];
    const expected = statements(onBuilt.splice(0, built.length));
    const found = statements(refused && !onFolders[index].error ? [] : [onFolders[index]]);
    const missing = [...expected].filter((one) => !found.has(one));
    const extra = [...found].filter((one) => !expected.has(one));
    const differs = missing.length + extra.length > 0;
    return { ...tree, index, refused, built, expected, missing, extra, differs };
  });
}

/** The totals, each disagreement in brief, and the files of the smallest. */
export function printTrees(trees) {
  const differing = trees
    .filter((tree) => tree.differs)
    .sort((a, b) => b.text.length - a.text.length);
  for (const { index, missing, extra } of differing) {
    console.log(`tree ${index}`);
    for (const finding of missing) console.log(`  only in the built text: ${finding}`);
    for (const finding of extra) console.log(`  only in the folder: ${finding}`);
  }
  for (const [name, text] of Object.entries(differing.at(-1)?.files ?? {}))
    console.log(`# ${name}\n${text}`);

  const findings = trees.flatMap((tree) => [...tree.expected]);
  console.table({
    [KUSTOMIZE.id]: {
      trees: trees.length,
      built: trees.filter((tree) => !tree.refused).length,
      roots: trees.flatMap((tree) => tree.built).length,
      findings: findings.length,
      rules: new Set(findings.map((finding) => finding.split(" ")[1])).size,
      disagreements: differing.length,
    },
  });
}
