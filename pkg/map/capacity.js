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
  const [one, many] = fit?.podsShareSubnets ? ["node or pod", "nodes and pods"] : ["node", "nodes"];
  const figures = [
    !shortage && figure(fewest?.toString(), one, many),
    !shortage && figure(capacity.podsPerNode, "pod a node", "pods a node"),
    figure(capacity.services, "service", "services"),
  ].flatMap((drawn) => drawn || []);
  const list = figures.flatMap((drawn, index) => [index === 0 ? "Room for " : ", ", drawn]);
  const fault = shortage && h("b", { className: "fault" }, `${shortage}. `);
  return (fault || list.length > 0) && h("span", { className: "capacity" }, fault, ...list);
}

/**
 * @param {string | undefined} count
 * @param {string} one
 * @param {string} many
 */
function figure(count, one, many) {
  if (!count) return undefined;
  return h("span", {}, h("b", {}, formatCount(count)), ` ${count === "1" ? one : many}`);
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
