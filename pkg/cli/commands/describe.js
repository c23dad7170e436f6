import { describe } from "../../index.js";
import { loadInput } from "../input/sources.js";
import { fileLines, lackRows, unjoinedLines } from "../output/account.js";
import { printable } from "../output/escape.js";
import { fitLines, subnetLines } from "../output/fit.js";
import { amount, count } from "../output/layout.js";
import { print, printJson } from "../output/stream.js";
import { bold } from "../output/style.js";
import { findingsPointer } from "../output/summary.js";
import { table } from "../output/table.js";
import { fileAndLine } from "../output/text.js";

/** @import * as T from "../../types.js" */

/** @param {import("../arguments.js").Invocation} invocation */
export async function run(invocation) {
  const { sources, statusOf } = await loadInput(invocation);
  const result = describe(sources);
  if (invocation.flags.format === "json") {
    printJson(result);
  } else {
    const lines = result.clusters
      .flatMap((cluster, index) => ["", ...clusterLines(cluster, result.report.clusters[index])])
      .slice(1);
    print([
      ...(lines.length > 0 ? lines : ["No cluster found."]),
      ...unjoinedLines(result.report),
      ...findingsPointer(result.report),
    ]);
  }
  return statusOf(result.report);
}

/**
 * @param {T.DescribedCluster} cluster
 * @param {T.ClusterAccount} account
 */
function clusterLines(cluster, account) {
  const { name, family, kubernetesVersion, clusterCIDRs, endpoints, capacity } = cluster;
  const pools = new Set(clusterCIDRs.map(({ name }) => name));
  const ranges = cluster.ranges.filter(({ label }) => !pools.has(label));
  const home = sharedPath([...ranges, ...clusterCIDRs].flatMap(({ place }) => place?.file ?? []));
  const rangeRows = ranges.map((range) => rangeRow(range, home));
  const sections = [
    table(rangeRows, ["ROLE", "RANGE", "ADDRESSES", "NODE BLOCKS", "SET AT"]),
    table(clusterCIDRs.map(poolRow), ["POOL", "RANGE", "BLOCK", "USED", "SELECTOR"]),
    table(endpointRows(endpoints), ["ENDPOINT", "HOST", "VALUE"]),
    subnetLines(cluster.subnets ?? []),
    capacityLines(cluster.fit ? { services: capacity.services } : capacity),
    cluster.fit ? fitLines(cluster.fit) : [],
    cluster.files.length > 1 ? fileLines(cluster.files) : [],
    table(lackRows(account), ["NOT KNOWN", "CHECKS THAT LACK IT"]),
  ].filter((lines) => lines.length > 0);
  const traits = family === "unknown" ? "" : `${family}, `;
  return [
    `${bold(printable(name))} (${traits}Kubernetes ${kubernetesVersion})`,
    ...(home && home !== name ? [`in ${printable(home)}`] : []),
    ...sections.flatMap((lines) => ["", ...lines.map((line) => `  ${line}`)]),
  ];
}

/**
 * The one file, or else the folder with its final slash, that holds all of `files`.
 * @param {string[]} files
 */
function sharedPath(files) {
  let shared = files[0] ?? "";
  if (files.every((file) => file === shared)) return shared;
  do shared = shared.replace(/[^/]*\/?$/, "");
  while (!files.every((file) => file.startsWith(shared)));
  return shared;
}

/**
 * @param {T.DescribedRange} range
 * @param {string} home The part of each file's name that the heading has given.
 */
function rangeRow({ label, cidr, addresses, nodeBlocks, nodePrefix, place, ...range }, home) {
  const blocks = nodeBlocks ? `${amount(nodeBlocks)} of /${nodePrefix}` : "";
  const setAt = fileAndLine(place).slice(home.length).replace(/^:/, "line ");
  return [label, cidr, amount(addresses), blocks, range.default ? "(default)" : setAt];
}

/** @param {T.DescribedPool} pool */
function poolRow({ name, ipv4, ipv6, perNodeHostBits, nodeBlocks, used, usable, selector }) {
  const cidrs = [ipv4, ipv6].filter((cidr) => cidr !== undefined);
  const blocks = cidrs.map((cidr) => `/${(cidr === ipv4 ? 32 : 128) - perNodeHostBits}`);
  const usage = usable ? `${amount(used)} of ${amount(nodeBlocks)}` : "unusable";
  return [name, cidrs, blocks, usage, selector || "(every node)"];
}

/**
 * Each once, though every machine's file may repeat it.
 * @param {T.Endpoint[]} endpoints
 */
function endpointRows(endpoints) {
  const rows = endpoints.map(({ name, host, value }) => [name, host ?? "", value]);
  return [...new Map(rows.map((row) => [row.join("\n"), row])).values()];
}

/** @param {T.Capacity} capacity */
function capacityLines({ nodes, nodesLeft, nodesUnknown, pods, podsPerNode, services }) {
  const limits = [
    nodes && count(nodes, "node") + (nodesLeft ? ` (${amount(nodesLeft)} left)` : ""),
    pods && count(pods, "pod"),
    podsPerNode && `${count(podsPerNode, "pod")} a node`,
    services && count(services, "Service"),
  ].filter(Boolean);
  return [
    ...(limits.length > 0 ? [`Room for ${limits.join(", ")}.`] : []),
    ...(nodesUnknown ? [`No figure for nodes: ${nodesUnknown}.`] : []),
  ];
}
