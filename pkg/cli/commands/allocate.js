import { allocate } from "../../index.js";
import { loadInput } from "../input/sources.js";
import { count } from "../output/layout.js";
import { print, printJson } from "../output/stream.js";
import { findingsPointer } from "../output/summary.js";
import { table } from "../output/table.js";

/** @import { AllocatedNode } from "../../types.js" */

/** @param {import("../arguments.js").Invocation} invocation */
export async function run(invocation) {
  const { sources, statusOf } = await loadInput(invocation);
  const result = allocate(sources);
  if (invocation.flags.format === "json") printJson(result);
  else print([...forecast(result.nodes), ...findingsPointer(result.report)]);
  return statusOf(result.report);
}

/** @param {AllocatedNode[]} nodes */
function forecast(nodes) {
  if (nodes.length === 0) return ["No nodes found: give Nodes, with ClusterCIDRs or a pod range."];
  const rows = nodes.map(({ cluster, name, podCIDRs, clusterCIDR, reason }) => [
    cluster ?? "",
    name,
    podCIDRs.length > 0 ? podCIDRs : "none",
    clusterCIDR ?? "",
    reason.message,
  ]);
  const served = nodes.filter(({ podCIDRs }) => podCIDRs.length > 0).length;
  return [
    ...table(rows, ["CLUSTER", "NODE", "POD RANGE", "POOL", "WHY"]),
    "",
    `Pod ranges for ${served} of ${count(nodes.length, "node")}.`,
    "This is a forecast in input order: a live cluster serves nodes as they register.",
  ];
}
