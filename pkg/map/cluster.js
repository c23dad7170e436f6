import { drawChart } from "./chart.js";
import { h, table } from "./dom.js";
import { formatCount } from "./numbers.js";
import { rowsOf } from "./rows.js";

/** @import { Capacity, DescribedCluster, DescribedPool, Endpoint, Location } from "../types.js" */
/** @typedef {(place: Location) => void} Select */

const FAMILIES = /** @type {const} */ (["IPv4", "IPv6"]);

/**
 * @param {DescribedCluster} cluster
 * @param {Select} select
 */
export function drawCluster(cluster, select) {
  const { name, family, capacity, clusterCIDRs, endpoints } = cluster;
  const charts = FAMILIES.map((family) => {
    const rows = rowsOf(cluster, family);
    return rows.length > 0 && drawChart(family, rows, select);
  });
  return h(
    "div",
    { className: "cluster", role: "group", ariaLabel: `Cluster ${name}` },
    h(
      "div",
      { className: "summary" },
      h("strong", {}, name),
      family !== "unknown" && h("span", { className: "tag" }, family),
      drawCapacity(capacity),
    ),
    ...charts,
    clusterCIDRs.length > 0 && drawPools(clusterCIDRs, select),
    endpoints.length > 0 && drawEndpoints(endpoints, select),
  );
}

/** @param {Capacity} capacity */
function drawCapacity({ nodes, podsPerNode, services }) {
  const figures = Object.entries({ nodes, "pods a node": podsPerNode, services }).flatMap(
    ([unit, count]) => (count ? h("span", {}, h("b", {}, formatCount(count)), ` ${unit}`) : []),
  );
  const list = figures.flatMap((figure, index) => [index === 0 ? "Room for " : ", ", figure]);
  return list.length > 0 && h("span", { className: "capacity" }, ...list);
}

/**
 * @param {DescribedPool[]} pools
 * @param {Select} select
 */
function drawPools(pools, select) {
  return table("ClusterCIDR pools", ["Pool", "Ranges", "Selects", "Blocks used"], pools, (pool) => [
    link(pool.name, pool.place, select),
    h(
      "span",
      { className: "ranges" },
      ...[pool.ipv4, pool.ipv6].map((cidr) => cidr && h("code", {}, cidr)),
    ),
    pool.selector ? h("code", {}, pool.selector) : "any node",
    pool.usable
      ? `${pool.used} of ${formatCount(pool.nodeBlocks)}`
      : h("span", { className: "fault" }, "unusable"),
  ]);
}

/**
 * @param {Endpoint[]} endpoints
 * @param {Select} select
 */
function drawEndpoints(endpoints, select) {
  return table("Endpoints", ["Setting", "Value"], endpoints, ({ name, host, value, place }) => [
    link(host ? `${name} (${host})` : name, place, select),
    h("code", {}, value),
  ]);
}

/**
 * @param {string} text
 * @param {Location | undefined} place
 * @param {Select} select
 */
function link(text, place, select) {
  if (!place) return text;
  return h("button", { type: "button", className: "link", onclick: () => select(place) }, text);
}
