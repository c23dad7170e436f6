// `npm run differential -- [--seed TEXT] [--only TEXT] [--trees N] [--charts N] [--share N]
// [--command PROGRAM]`:
// docs/agreement.md. `NETVET` names a native program to ask in place of the package.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildCommand } from "../../scripts/lib/package.mjs";
import { fail } from "../../scripts/lib/process.mjs";
import { CONTROLLER_MANAGER, compareForecasts, printForecasts } from "./allocation/compare.mjs";
import { ANSIBLE, agreesWithAnsible } from "./ansible/compare.mjs";
import { agreesWithBicep, BICEP } from "./bicep/compare.mjs";
import { compare } from "./compare.mjs";
import { compareSubstitutions, FLUX, printSubstitutions } from "./flux/compare.mjs";
import { generate } from "./generate/inputs.mjs";
import { agreesWithHelm, HELM } from "./helm/compare.mjs";
import { agreesWithHelmfile, HELMFILE } from "./helmfile/compare.mjs";
import { JUDGES, KUSTOMIZE, OPENTOFU } from "./judges.mjs";
import { compareTrees, printTrees } from "./kustomize/compare.mjs";
import { claimsAreReal, EVALUATORS } from "./machines/compare.mjs";
import { plansAreAccepted } from "./plans.mjs";
import { realVerdicts } from "./real/verdicts.mjs";
import { printDisagreements, printTotals } from "./report.mjs";
import { agreesWithOpenTofu } from "./terraform/compare.mjs";
import { agreesWithTerragrunt, TERRAGRUNT } from "./terragrunt/compare.mjs";

const { values: flags } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    only: { type: "string", default: "" },
    trees: { type: "string", default: String(KUSTOMIZE.count) },
    charts: { type: "string" },
    share: { type: "string", default: "1" },
    command: { type: "string" },
  },
});

const judges = JUDGES.filter(({ id }) => id.includes(flags.only));
const evaluators = EVALUATORS.filter(({ id }) => id.includes(flags.only));
const hasKustomize = KUSTOMIZE.id.includes(flags.only);
const hasFlux = FLUX.id.includes(flags.only);
const hasAllocation = CONTROLLER_MANAGER.id.includes(flags.only);
const hasOpenTofu = OPENTOFU.id.includes(flags.only);
const hasTerragrunt = TERRAGRUNT.id.includes(flags.only);
const hasBicep = BICEP.id.includes(flags.only);
const hasAnsible = ANSIBLE.id.includes(flags.only);
const charts = [
  [HELM, agreesWithHelm],
  [HELMFILE, agreesWithHelmfile],
].filter(([{ id }]) => id.includes(flags.only));
if (
  judges.length === 0 &&
  charts.length === 0 &&
  evaluators.length === 0 &&
  !hasAnsible &&
  !hasBicep &&
  !hasKustomize &&
  !hasFlux &&
  !hasAllocation &&
  !hasTerragrunt &&
  !hasOpenTofu
) {
  fail(
    `--only matches none of ${[...JUDGES, ...EVALUATORS, ANSIBLE, BICEP, KUSTOMIZE, HELM, HELMFILE, FLUX, CONTROLLER_MANAGER, OPENTOFU, TERRAGRUNT].map(({ id }) => id).join(", ")}`,
  );
}
for (const name of ["trees", "charts"]) {
  if (!/^[1-9]\d*$/.test(flags[name] ?? "1"))
    fail(`--${name} takes a number above 0, not "${flags[name]}"`);
}
const share = Number(flags.share);
if (!(share > 0)) fail(`--share takes a number above 0, not "${flags.share}"`);
const native = process.env.NETVET && `"${resolve(process.env.NETVET)}" call`;
if (!flags.command && !native) await buildCommand();
const command = flags.command ?? (native || "node pkg/bin/netvet.cjs call");

const runs = judges.map((judge) => {
  const inputs = generate(judge, flags.seed);
  const verdicts = realVerdicts(judge, inputs);
  return { judge, inputs, verdicts, differences: compare(judge, inputs, verdicts, command) };
});

const disagreements = runs.flatMap((run) => run.differences).filter((one) => !one.deliberate);
printDisagreements(disagreements);
if (runs.length > 0) printTotals(runs);

const trees = hasKustomize ? compareTrees(flags.seed, Number(flags.trees), command) : [];
if (hasKustomize) printTrees(trees);

const rendersAlike = charts.map(([{ count }, agrees]) =>
  agrees(flags.seed, Number(flags.charts ?? count), command),
);

const substitutions = hasFlux ? compareSubstitutions(flags.seed, command) : [];
if (hasFlux) printSubstitutions(substitutions);

const forecasts = hasAllocation ? compareForecasts(flags.seed, command) : [];
if (hasAllocation) printForecasts(forecasts);

const evaluatesAlike = !hasOpenTofu || agreesWithOpenTofu(flags.seed, OPENTOFU.count, command);

const layersAlike = !hasTerragrunt || agreesWithTerragrunt(flags.seed, command);

const compilesAlike = !hasBicep || agreesWithBicep(flags.seed, command);

const plansPass = plansAreAccepted(judges, flags.seed, command);

const ranksAlike = !hasAnsible || agreesWithAnsible(flags.seed, command);

const claimsHold = evaluators
  .map((judge) => claimsAreReal(judge, flags.seed, Math.ceil(judge.count * share), command))
  .every(Boolean);

const differs = [...trees, ...substitutions, ...forecasts].some((one) => one.differs);
const agrees = disagreements.length === 0 && !differs && evaluatesAlike && plansPass && ranksAlike;
process.exitCode =
  claimsHold && agrees && layersAlike && compilesAlike && rendersAlike.every(Boolean) ? 0 : 1;
