import { h } from "./dom.js";
import { formatCount } from "./numbers.js";

/** @import { AllocatedNode, DescribedCluster } from "../types.js" */

/** @param {AllocatedNode} node */
export const getsNoBlock = ({ reason }) => reason.code === "no-pool" || reason.code === "exhausted";

/**
 * What the cluster has room for. Blocks to spare are no room while a node goes without one.
 * @param {DescribedCluster} cluster
 */
export function drawCapacity({ capacity, forecast = [], fit }) {
  const shortage = shortageOf(forecast.filter(getsNoBlock).length, capacity.nodes);
  const limits = [capacity.nodes, ...(fit?.limits ?? []).map(({ nodesThatFit }) => nodesThatFit)];
  const [fewest] = limits.flatMap((limit) => limit ?? []).sort((a, b) => Number(a) - Number(b));
  const figures = Object.entries({
    [fit?.podsShareSubnets ? "nodes and pods" : "nodes"]: shortage ? undefined : fewest?.toString(),
    "pods a node": shortage ? undefined : capacity.podsPerNode,
    services: capacity.services,
  }).flatMap(([unit, count]) =>
    count ? h("span", {}, h("b", {}, formatCount(count)), ` ${unit}`) : [],
  );
  const list = figures.flatMap((figure, index) => [index === 0 ? "Room for " : ", ", figure]);
  const fault = shortage && h("b", { className: "fault" }, `${shortage}. `);
  return (fault || list.length > 0) && h("span", { className: "capacity" }, fault, ...list);
}

/**
 * @param {number} leftOut
 * @param {string | undefined} blocks
 */
function shortageOf(leftOut, blocks) {
  if (leftOut === 0) return blocks === "0" && "No node can get a block";
  return leftOut === 1
    ? "1 node gets no block"
    : `${leftOut.toLocaleString("en")} nodes get no block`;
}
