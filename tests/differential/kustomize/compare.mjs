// Sets netvet's findings on a folder against its findings on what kustomize builds from it.
import { ask } from "../compare.mjs";
import { KUSTOMIZE } from "../judges.mjs";
import { realVerdicts } from "../real/verdicts.mjs";
import { generateTree } from "./trees.mjs";

const request = (files) => ({
  op: "validate",
  args: { files: Object.entries(files).map(([name, input]) => ({ name, input })) },
});

/** All that a finding says, apart from where it is. */
function statements({ result, error }) {
  if (error) return [`failed: ${error.message}`];
  return result.findings.map(
    ({ severity, rule, message, rejectedBy }) => `${severity} ${rule} [${rejectedBy}]: ${message}`,
  );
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
    // A fault that two overlays share is reported once, so these are sets.
    const expected = new Set(onBuilt.splice(0, built.length).flatMap(statements));
    const found = new Set(refused && !onFolders[index].error ? [] : statements(onFolders[index]));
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
