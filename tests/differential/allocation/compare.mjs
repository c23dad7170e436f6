// Sets the forecast of `allocate` against what a real controller manager hands out.
import { ask } from "../compare.mjs";
import { realVerdicts } from "../real/verdicts.mjs";
import { generateCluster } from "./clusters.mjs";

export const CONTROLLER_MANAGER = {
  id: "kube-controller-manager-1.34.3",
  component: "kube-controller-manager",
  release: "1.34.3",
  count: 2000,
  flags: [],
};

function request({ flags, holding, joining }) {
  const files = [
    { name: "flags", input: `kube-controller-manager ${flags.join(" ")}` },
    { name: "nodes.json", input: [...holding, ...joining] },
  ];
  return {
    op: "allocate",
    args: { files, options: { kubernetesVersion: "1.34", grouping: "one" } },
  };
}

/** Each cluster with the real verdict, and the forecast in the same form. */
export function compareForecasts(seed, command) {
  const { count } = CONTROLLER_MANAGER;
  const clusters = Array.from({ length: count }, (_, index) => generateCluster(seed, index));
  const verdicts = realVerdicts(CONTROLLER_MANAGER, clusters);
  return ask(command, clusters.map(request)).map(({ result }, index) => {
    const [cluster, real] = [clusters[index], verdicts[index]];
    const nodes = result.nodes.slice(cluster.holding.length);
    const forecast = {
      refused: nodes[0].reason.code === "no-allocator",
      given: nodes.slice(0, real.given.length).map(({ podCIDRs }) => podCIDRs),
    };
    const differs =
      forecast.refused !== real.refused ||
      JSON.stringify(forecast.given) !== JSON.stringify(real.given);
    return { ...cluster, real, forecast, differs };
  });
}

export function printForecasts(clusters) {
  const differing = clusters.filter(({ differs }) => differs);
  for (const { flags, holding, real, forecast } of differing) {
    console.log(
      `${flags.join(" ")}\n  held: ${holding.map(({ spec }) => spec.podCIDRs).join(" ")}`,
    );
    console.log(`  real: ${JSON.stringify(real)}\n  netvet: ${JSON.stringify(forecast)}`);
  }
  const started = clusters.filter(({ real }) => !real.refused);
  const given = started.flatMap(({ real }) => real.given);
  console.table({
    [CONTROLLER_MANAGER.id]: {
      inputs: clusters.length,
      started: started.length,
      served: given.filter((ranges) => ranges.length > 0).length,
      exhausted: given.filter((ranges) => ranges.length === 0).length,
      disagreements: differing.length,
    },
  });
}
