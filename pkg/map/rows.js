// What the chart of one address family shows, worked out apart from the drawing.
import { ascending, formatCount, toNumber } from "./numbers.js";
import { merge } from "./scale.js";

/** @import { DescribedAddress, DescribedCluster, DescribedRange, Family, Fault, Location } from "../types.js" */
/** @import { Interval } from "./scale.js" */

/**
 * @typedef {object} Row
 * @property {string} role
 * @property {string} value The range or the address, as text.
 * @property {string} label
 * @property {string} [size]
 * @property {string} [cluster] Whose it is, where several share the chart.
 * @property {boolean} isRange
 * @property {boolean} isDefault
 * @property {(Interval & { start: string })[]} marks One for a range, several for many addresses.
 * @property {Interval[]} overlaps The parts that it wrongly shares with something else.
 * @property {Fault[]} faults
 * @property {string[]} against The ranges that a finding sets against it.
 * @property {Location} [place]
 */

const ADDRESS_LABELS = { node: "node address", endpoint: "endpoint", dns: "cluster DNS" };
const MOST_FAULTY_ADDRESSES = 4;
const MOST_MARKS = 6;

/**
 * @param {DescribedCluster[]} group
 * @param {Family} family
 * @returns {Row[]} In address order, the larger first.
 */
export function rowsOf(group, family) {
  const held = new Set(group.flatMap(({ ranges }) => ranges.map(identityOf)));
  const rows = group.flatMap((cluster) => {
    // A linked cluster's range has its own row.
    const implicated = cluster.implicated?.filter((range) => !held.has(identityOf(range)));
    return ownRows({ ...cluster, implicated }, family).map((row) =>
      group.length > 1 && row.place ? { ...row, cluster: cluster.name } : row,
    );
  });
  return withoutRepeats(rows).sort(({ marks: [a] }, { marks: [b] }) =>
    a && b ? ascending(a.first, b.first) || ascending(b.last, a.last) : 0,
  );
}

/** @param {DescribedRange} range */
const identityOf = ({ cidr, place }) => JSON.stringify([cidr, place?.file, place?.span]);

/**
 * @param {DescribedCluster} cluster
 * @param {Family} family
 */
function ownRows({ ranges, addresses, networks = [], implicated = [] }, family) {
  const isOwn = (/** @type {{ family: Family }} */ subject) => subject.family === family;
  return [
    ...networks.filter(isOwn).map((network) => ({ ...rangeRow(network, ranges), role: "network" })),
    ...[...ranges, ...implicated].filter(isOwn).map((range) => rangeRow(range, ranges)),
    ...groupAddresses(addresses.filter(isOwn)).map((group) => addressRow(group, ranges)),
  ];
}

/**
 * Linked clusters each list the site's networks.
 * @param {Row[]} rows
 */
function withoutRepeats(rows) {
  /** @type {Map<string, Row>} */
  const site = new Map();
  return rows.filter((row) => {
    if (row.place || row.role !== "reserved") return true;
    const first = site.get(row.value);
    if (!first) return site.set(row.value, row);
    first.faults = [...first.faults, ...row.faults];
    first.overlaps = merge([...first.overlaps, ...row.overlaps]);
    return false;
  });
}

/**
 * @param {DescribedRange} range
 * @param {DescribedRange[]} ranges
 * @returns {Row}
 */
function rangeRow(range, ranges) {
  const isRange = range.addresses !== "1";
  const size = range.nodeBlocks
    ? `${formatCount(range.nodeBlocks)} × /${range.nodePrefix}`
    : `${formatCount(range.addresses)} addresses`;
  const faults = range.faults ?? [];
  return {
    role: range.role,
    value: isRange ? range.cidr : range.first,
    label: range.label,
    size: isRange ? size : undefined,
    isRange,
    isDefault: range.default,
    marks: [{ ...intervalOf(range), start: range.first }],
    overlaps: sharedIn(faults),
    faults,
    against: namesOf(range.conflicts, ranges),
    place: range.place,
  };
}

/**
 * One row for each role and kind of fault; if only a few addresses are at fault, each has its own.
 * @param {DescribedAddress[]} addresses
 */
function groupAddresses(addresses) {
  /** @type {Map<string, [DescribedAddress, ...DescribedAddress[]]>} */
  const groups = new Map();
  const areFew = addresses.filter(({ faults }) => faults).length <= MOST_FAULTY_ADDRESSES;
  for (const address of addresses) {
    const { role, faults, conflicts, node } = address;
    const kind = [role, conflicts, faults?.map(({ rule }) => rule)];
    const key = JSON.stringify(faults && areFew ? [role, address.address, node] : kind);
    const group = groups.get(key);
    if (group) group.push(address);
    else groups.set(key, [address]);
  }
  return [...groups.values()];
}

/**
 * @param {[DescribedAddress, ...DescribedAddress[]]} group
 * @param {DescribedRange[]} ranges
 * @returns {Row}
 */
function addressRow(group, ranges) {
  const [lead] = group;
  const distinct = [...new Set(group.map(({ address }) => address))];
  const isMany = distinct.length > 1;
  const marks = runsOf(distinct);
  const label = ADDRESS_LABELS[lead.role];
  const faults = group.flatMap((address) => address.faults ?? []);
  return {
    role: lead.role,
    value: isMany ? `${lead.address}, …` : lead.address,
    label: lead.node && group.length === 1 ? `${label} of ${lead.node}` : label,
    size: isMany ? `${distinct.length.toLocaleString("en")} in all` : undefined,
    isRange: false,
    isDefault: false,
    marks,
    overlaps: faults.some(({ shared }) => shared.length > 0) ? marks : [],
    faults,
    against: namesOf(lead.conflicts, ranges),
    place: lead.place,
  };
}

/**
 * Covers addresses with a few intervals, split at the widest gaps between them.
 * @param {string[]} addresses
 */
function runsOf(addresses) {
  const points = addresses.map((start) => ({ start, at: toNumber(start) }));
  points.sort((a, b) => ascending(a.at, b.at));
  const gaps = points.map(({ at }, index) => ({ index, size: at - (points[index - 1]?.at ?? at) }));
  const widest = gaps.filter(({ size }) => size > 1n).sort((a, b) => ascending(b.size, a.size));
  const splits = new Set(widest.slice(0, MOST_MARKS - 1).map(({ index }) => index));

  /** @type {Row["marks"]} */
  const runs = [];
  for (const [index, { start, at }] of points.entries()) {
    const open = runs.at(-1);
    if (open && !splits.has(index)) open.last = at;
    else runs.push({ start, first: at, last: at });
  }
  return runs;
}

/**
 * Single addresses have rows of their own, and thousands of them would shred a bar.
 * @param {Fault[]} faults
 */
function sharedIn(faults) {
  const shared = faults.flatMap((fault) => fault.shared);
  return merge(shared.filter(({ first, last }) => first !== last).map(intervalOf));
}

/**
 * @param {number[]} positions
 * @param {DescribedRange[]} ranges
 */
function namesOf(positions, ranges) {
  return positions
    .flatMap((index) => ranges[index] ?? [])
    .map(({ label, cidr }) => `${label} ${cidr}`);
}

/** @param {{ first: string, last: string }} range */
function intervalOf({ first, last }) {
  return { first: toNumber(first), last: toNumber(last) };
}
