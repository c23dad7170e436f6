import { drawCapacity } from "./capacity.js";
import { drawChart } from "./chart.js";
import { h, table } from "./dom.js";
import { formatCount } from "./numbers.js";
import { rowsOf } from "./rows.js";

/** @import { DescribedCluster, Location } from "../types.js" */
/** @import { Pages } from "./dom.js" */
/** @typedef {(place: Location) => void} Select */

const FAMILIES = /** @type {const} */ (["IPv4", "IPv6"]);

/**
 * Gathers the clusters that links join, directly or through others.
 * @param {readonly DescribedCluster[]} clusters
 */
export function linkedGroups(clusters) {
  const left = new Set(clusters);
  const groups = [];
  for (const first of left) {
    const group = [first];
    left.delete(first);
    for (const { linkedTo = [] } of group) {
      if (linkedTo.length === 0) continue;
      for (const other of left) {
        if (!linkedTo.includes(other.name)) continue;
        left.delete(other);
        group.push(other);
      }
    }
    groups.push(group);
  }
  return groups;
}

/**
 * One cluster, or linked ones on one axis.
 * @param {DescribedCluster[]} group
 * @param {Select} select
 * @param {Pages} pages
 */
export function drawGroup(group, select, pages) {
  const areLinked = group.length > 1;
  const charts = FAMILIES.map((family) => {
    const rows = rowsOf(group, family);
    return rows.length > 0 && drawChart(family, rows, select);
  });
  const tables = group.flatMap((cluster) => {
    const whose = areLinked ? ` of ${cluster.name}` : "";
    return [
      cluster.clusterCIDRs.length > 0 &&
        drawPools(cluster, `ClusterCIDR pools${whose}`, select, pages),
      cluster.endpoints.length > 0 && drawEndpoints(cluster, `Endpoints${whose}`, select, pages),
    ];
  });
  const names = group.map(({ name }) => name).join(", ");
  return h(
    "div",
    {
      className: "cluster",
      role: "group",
      ariaLabel: `${areLinked ? "Linked clusters" : "Cluster"} ${names}`,
    },
    ...group.map((cluster) => drawSummary(cluster, areLinked)),
    ...charts,
    ...tables,
  );
}

/**
 * @param {DescribedCluster} cluster
 * @param {boolean} isLinked
 */
function drawSummary(cluster, isLinked) {
  return h(
    "div",
    { className: "summary" },
    h("strong", {}, cluster.name),
    cluster.family !== "unknown" && h("span", { className: "tag" }, cluster.family),
    isLinked && h("span", { className: "tag" }, "linked"),
    drawCapacity(cluster),
  );
}

/**
 * @param {DescribedCluster} cluster
 * @param {string} caption
 * @param {Select} select
 * @param {Pages} pages
 */
function drawPools({ name, clusterCIDRs: pools }, caption, select, pages) {
  return table(
    caption,
    ["Pool", "Ranges", "Selects", "Blocks used"],
    pools,
    (pool) => [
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
    ],
    pages.of(`pools ${name}`),
  );
}

/**
 * @param {DescribedCluster} cluster
 * @param {string} caption
 * @param {Select} select
 * @param {Pages} pages
 */
function drawEndpoints({ name: cluster, endpoints }, caption, select, pages) {
  return table(
    caption,
    ["Setting", "Value"],
    endpoints,
    ({ name, host, value, place }) => [
      link(host ? `${name} (${host})` : name, place, select),
      h("code", {}, value),
    ],
    pages.of(`endpoints ${cluster}`),
  );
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
