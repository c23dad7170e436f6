// `npm run differential -- [--seed TEXT] [--only TEXT] [--command PROGRAM]`: docs/agreement.md.
import { parseArgs } from "node:util";
import { buildPackage } from "../../scripts/lib/package.mjs";
import { fail } from "../../scripts/lib/process.mjs";
import { compare } from "./compare.mjs";
import { generate } from "./generate/inputs.mjs";
import { JUDGES } from "./judges.mjs";
import { realVerdicts } from "./real/verdicts.mjs";
import { printDisagreements, printTotals } from "./report.mjs";

const { values: flags } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    only: { type: "string", default: "" },
    command: { type: "string" },
  },
});

const judges = JUDGES.filter(({ id }) => id.includes(flags.only));
if (judges.length === 0) fail(`--only matches none of ${JUDGES.map(({ id }) => id).join(", ")}`);
if (!flags.command) await buildPackage();
const command = flags.command ?? "node pkg/bin/netvet.cjs call";

const runs = judges.map((judge) => {
  const inputs = generate(judge, flags.seed);
  const verdicts = realVerdicts(judge, inputs);
  return { judge, inputs, verdicts, differences: compare(judge, inputs, verdicts, command) };
});

const disagreements = runs.flatMap((run) => run.differences).filter((one) => !one.deliberate);
printDisagreements(disagreements);
printTotals(runs);
process.exitCode = disagreements.length > 0 ? 1 : 0;
