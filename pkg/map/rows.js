// What the chart of one address family shows, worked out apart from the drawing.
import { ascending, formatCount, toNumber } from "./numbers.js";
import { intersect, merge } from "./scale.js";

/** @import { DescribedAddress, DescribedCluster, DescribedRange, Family, Location } from "../types.js" */
/** @import { Interval } from "./scale.js" */

/**
 * @typedef {object} Row
 * @property {string} role
 * @property {string} value The range or the address, as text.
 * @property {string} label
 * @property {string} [size]
 * @property {boolean} isRange
 * @property {boolean} isDefault
 * @property {(Interval & { start: string })[]} marks One for a range, several for many addresses.
 * @property {Interval[]} overlaps The parts that it wrongly shares with a range.
 * @property {string[]} against What a finding sets against it.
 * @property {Location} [place]
 */

const ADDRESS_LABELS = { node: "node address", endpoint: "endpoint", dns: "cluster DNS" };
const MOST_FAULTY_ADDRESSES = 4;
const MOST_MARKS = 6;

/**
 * @param {DescribedCluster} cluster
 * @param {Family} family
 * @returns {Row[]} In address order, the larger first.
 */
export function rowsOf(cluster, family) {
  const { ranges, addresses } = cluster;
  const rows = [
    ...ranges.filter((range) => range.family === family).map((range) => rangeRow(range, cluster)),
    ...groupAddresses(addresses.filter((address) => address.family === family)).map((group) =>
      addressRow(group, ranges),
    ),
  ];
  return rows.sort(({ marks: [a] }, { marks: [b] }) =>
    a && b ? ascending(a.first, b.first) || ascending(b.last, a.last) : 0,
  );
}

/**
 * @param {DescribedRange} range
 * @param {DescribedCluster} cluster
 * @returns {Row}
 */
function rangeRow(range, { ranges, addresses }) {
  const marks = [{ ...intervalOf(range), start: range.first }];
  const size = range.nodeBlocks
    ? `${formatCount(range.nodeBlocks)} × /${range.nodePrefix}`
    : `${formatCount(range.addresses)} ${range.addresses === "1" ? "address" : "addresses"}`;
  const { overlaps, against } = conflictsOf(range, marks, ranges);
  const held = addresses.find(({ conflicts }) => conflicts.some((at) => ranges[at] === range));
  if (held) against.push(`${ADDRESS_LABELS[held.role]} ${held.address}`);
  return {
    role: range.role,
    value: range.cidr,
    label: range.label,
    size,
    isRange: true,
    isDefault: range.default,
    marks,
    overlaps,
    against,
    place: range.place,
  };
}

/**
 * One row for each role and fault; if only a few addresses are at fault, each has its own.
 * @param {DescribedAddress[]} addresses
 */
function groupAddresses(addresses) {
  /** @type {Map<string, [DescribedAddress, ...DescribedAddress[]]>} */
  const groups = new Map();
  const faulty = addresses.filter(({ conflicts }) => conflicts.length > 0).length;
  for (const address of addresses) {
    const isAlone = address.conflicts.length > 0 && faulty <= MOST_FAULTY_ADDRESSES;
    const key = `${address.role} ${isAlone ? address.address : address.conflicts}`;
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
  return {
    role: lead.role,
    value: isMany ? `${lead.address}, …` : lead.address,
    label: lead.node && group.length === 1 ? `${label} of ${lead.node}` : label,
    size: isMany ? `${distinct.length.toLocaleString("en")} in all` : undefined,
    isRange: false,
    isDefault: false,
    marks,
    ...conflictsOf(lead, marks, ranges),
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
 * @param {DescribedRange | DescribedAddress} subject
 * @param {Interval[]} marks
 * @param {DescribedRange[]} ranges
 */
function conflictsOf({ conflicts, family }, marks, ranges) {
  const others = conflicts.flatMap((index) => ranges[index] ?? []);
  const shared = others
    .filter((other) => other.family === family)
    .flatMap((other) => marks.flatMap((mark) => intersect(mark, intervalOf(other)) ?? []));
  return { overlaps: merge(shared), against: others.map(({ label, cidr }) => `${label} ${cidr}`) };
}

/** @param {DescribedRange} range */
function intervalOf({ first, last }) {
  return { first: toNumber(first), last: toNumber(last) };
}
