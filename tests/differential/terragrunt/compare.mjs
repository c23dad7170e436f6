// A variable's value that netvet claims to know must be the one that Terragrunt has OpenTofu apply.
import { ask } from "../compare.mjs";
import { realVerdicts } from "../real/verdicts.mjs";
import { outcome, probes } from "../terraform/probes.mjs";
import { generateUnit, MODULE, VARIABLES } from "./units.mjs";

export const TERRAGRUNT = {
  id: "terragrunt-1.0.6",
  component: "terragrunt",
  release: "1.0.6",
  count: 60,
};

/** Below this, agreement would only show that netvet says nothing. */
const LEAST_KNOWN_SHARE = 0.5;

function request({ files, name, value }) {
  const all = { ...files, [`${MODULE}/probe.tf`]: probes(`jsonencode(var.${name})`, value) };
  return {
    op: "validate",
    args: { files: Object.entries(all).map(([name, input]) => ({ name, input })) },
  };
}

/** Prints the totals and the shortest disagreements, and says whether all is well. */
export function agreesWithTerragrunt(seed, command) {
  const units = Array.from({ length: TERRAGRUNT.count }, (_, index) => generateUnit(seed, index));
  const verdicts = realVerdicts(TERRAGRUNT, units);
  const applied = units.filter(({ index }) => !verdicts[index].refused);
  const values = applied.flatMap((unit) =>
    VARIABLES.map((name) => ({ ...unit, name, value: verdicts[unit.index].values[name] })),
  );
  const outcomes = ask(command, values.map(request)).map(outcome);
  const having = (wanted) => values.filter((_, index) => outcomes[index] === wanted);

  const differing = having("differs").sort((a, b) => a.text.length - b.text.length);
  for (const { index, files, name, value } of differing.slice(0, 5)) {
    console.log(`unit ${index}: Terragrunt gives ${name} the value ${value}`);
    for (const [path, text] of Object.entries(files)) console.log(`# ${path}\n${text}`);
  }
  console.table({
    [TERRAGRUNT.id]: {
      units: units.length,
      applied: applied.length,
      values: values.length,
      "same value": having("same").length,
      unknown: having("unknown").length,
      "% unknown": Math.round((100 * having("unknown").length) / values.length),
      disagreements: differing.length,
    },
  });
  const least = units.length * VARIABLES.length * LEAST_KNOWN_SHARE;
  return differing.length === 0 && having("same").length >= least;
}
