import { describe } from "../../index.js";
import { loadInput } from "../input/sources.js";
import { printable } from "../output/escape.js";
import { amount, count } from "../output/layout.js";
import { print, printJson } from "../output/stream.js";
import { bold } from "../output/style.js";
import { findingsPointer } from "../output/summary.js";
import { table } from "../output/table.js";
import { fileAndLine } from "../output/text.js";

/** @import * as T from "../../types.js" */

/** @param {import("../arguments.js").Invocation} invocation */
export function run(invocation) {
  const { sources, statusOf } = loadInput(invocation);
  const result = describe(sources);
  if (invocation.flags.format === "json") {
    printJson(result);
  } else {
    const lines = result.clusters.flatMap((cluster) => ["", ...clusterLines(cluster)]).slice(1);
    print([
      ...(lines.length > 0 ? lines : ["No cluster found."]),
      ...findingsPointer(result.report),
    ]);
  }
  return statusOf(result.report);
}

/** @param {T.DescribedCluster} cluster */
function clusterLines(cluster) {
  const { name, family, kubernetesVersion, ranges, clusterCIDRs, endpoints, capacity } = cluster;
  const sections = [
    table(ranges.map(rangeRow), ["ROLE", "RANGE", "ADDRESSES", "NODE BLOCKS", "SET AT"]),
    table(clusterCIDRs.map(poolRow), ["POOL", "RANGE", "BLOCK", "USED", "SELECTOR"]),
    table(endpoints.map(endpointRow), ["ENDPOINT", "HOST", "VALUE"]),
    capacityLines(capacity),
  ];
  const traits = family === "unknown" ? "" : `${family}, `;
  return [
    `${bold(printable(name))} (${traits}Kubernetes ${kubernetesVersion})`,
    ...sections.flatMap((lines) => (lines.length > 0 ? ["", ...lines.map((l) => `  ${l}`)] : [])),
  ];
}

/** @param {T.DescribedRange} range */
function rangeRow({ role, cidr, addresses, nodeBlocks, nodePrefix, place, default: assumed }) {
  const blocks = nodeBlocks ? `${amount(nodeBlocks)} of /${nodePrefix}` : "";
  return [role, cidr, amount(addresses), blocks, assumed ? "(default)" : fileAndLine(place)];
}

/** @param {T.DescribedPool} pool */
function poolRow({ name, ipv4, ipv6, perNodeHostBits, nodeBlocks, used, usable, selector }) {
  const cidrs = [ipv4, ipv6].filter((cidr) => cidr !== undefined);
  const blocks = cidrs.map((cidr) => `/${(cidr === ipv4 ? 32 : 128) - perNodeHostBits}`);
  const usage = usable ? `${amount(used)} of ${amount(nodeBlocks)}` : "unusable";
  return [name, cidrs, blocks, usage, selector || "(every node)"];
}

/** @param {T.Endpoint} endpoint */
const endpointRow = ({ name, host, value }) => [name, host ?? "", value];

/** @param {T.Capacity} capacity */
function capacityLines({ nodes, podsPerNode, services }) {
  const limits = [
    nodes && count(nodes, "node"),
    podsPerNode && `${count(podsPerNode, "pod")} a node`,
    services && count(services, "Service"),
  ].filter(Boolean);
  return limits.length > 0 ? [`Room for ${limits.join(", ")}.`] : [];
}
