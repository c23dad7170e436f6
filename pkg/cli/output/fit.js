// A cloud cluster's subnets, and how many nodes they have room for.
import { amount, count } from "./layout.js";
import { table } from "./table.js";

/** @import * as T from "../../types.js" */

/** @param {T.DescribedSubnet[]} subnets */
export function subnetLines(subnets) {
  const rows = subnets.map(({ kind, name, cidr, zone, usableAddresses, holdsNodes }) => [
    name ?? kind,
    cidr,
    amount(usableAddresses),
    zone ?? "",
    holdsNodes ? "nodes" : kind.replace(/^subnet$/, ""),
  ]);
  return table(rows, ["IN THE NETWORK", "RANGE", "USABLE", "ZONE", "USE"]);
}

/** @param {T.Fit} fit */
export function fitLines({ limits, podsShareSubnets }) {
  const [first] = limits;
  const rows = limits.map(({ kind, cidrs, addressesPerNode, nodesThatFit, ...planned }) => [
    kind,
    cidrs.split(","),
    amount(addressesPerNode),
    amount(nodesThatFit),
    plannedNodes(planned),
  ]);
  const nodes = count(first.nodesThatFit, "node");
  return [
    ...table(rows, ["NODES DRAW ON", "RANGE", "A NODE TAKES", "NODES THAT FIT", "PLANNED"]),
    "",
    podsShareSubnets
      ? `There are addresses for ${nodes} at most, since each pod takes one too.`
      : `The ${first.kind} runs out first, at ${nodes}.`,
  ];
}

/** @param {{ nodesAtStart: number, nodesAtMost: number }} planned */
function plannedNodes({ nodesAtStart, nodesAtMost }) {
  if (nodesAtMost === 0) return "";
  if (nodesAtStart === nodesAtMost) return amount(nodesAtMost);
  return `${amount(nodesAtStart)} to ${amount(nodesAtMost)}`;
}
