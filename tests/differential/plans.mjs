// Puts what `suggest` writes to the real installers.
import yaml from "js-yaml";
import { ask } from "./compare.mjs";
import { Random } from "./generate/random.mjs";
import { realVerdicts } from "./real/verdicts.mjs";

const PLANS = 40;
const STACKS = [["IPv4"], ["IPv6"], ["IPv4", "IPv6"], ["IPv6", "IPv4"]];

/** Talos's plan is a patch, so it gets the rest of a machine's configuration. */
function withTalosBase(patch) {
  const { machine, cluster } = yaml.load(patch);
  return yaml.dump({
    version: "v1alpha1",
    machine: { ...machine, type: "controlplane", ca: { crt: "eA==", key: "eA==" } },
    cluster: { ...cluster, controlPlane: { endpoint: "https://api.example.com:6443" } },
  });
}

/** kubeadm has read the plan's `v1beta4` since 1.31. */
const takesPlans = ({ component, minor }) =>
  component === "talos" || component === "kind" || (component === "kubeadm" && minor >= 31);

function requests(target, seed) {
  const random = new Random(`plans ${seed}`);
  return random.list(PLANS, PLANS, () => ({
    op: "suggest",
    args: {
      target,
      nodes: random.int(1, random.pick([10, 300, 5000])),
      podsPerNode: random.int(1, 250),
      services: random.int(1, random.pick([100, 100_000])),
      families: random.pick(STACKS),
    },
  }));
}

/** Prints each plan that one of the judges refuses, and says whether there was none. */
export function plansAreAccepted(judges, seed, command) {
  let refusals = 0;
  for (const judge of judges.filter(takesPlans)) {
    const inputs = ask(command, requests(judge.component, seed)).map(({ result: { config } }) => ({
      text: judge.component === "talos" ? withTalosBase(config) : config,
    }));
    const verdicts = realVerdicts(judge, inputs);
    const refused = inputs
      .map((input, index) => ({ ...input, ...verdicts[index] }))
      .filter((one) => one.refused);
    for (const { text, reason } of refused) console.log(`${text}# ${reason}\n`);
    console.log(
      `${judge.id} accepts ${inputs.length - refused.length} of ${inputs.length} suggested plans`,
    );
    refusals += refused.length;
  }
  return refusals === 0;
}
