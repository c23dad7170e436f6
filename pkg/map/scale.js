// On a linear axis a /28 beside a /12 is a hundredth of a pixel. This axis keeps the order of
// every boundary, so containment and overlap are exact, and compresses the widths between them.
import { ascending, bitLength } from "./numbers.js";

/** @typedef {{ first: bigint, last: bigint }} Interval */
/** @typedef {{ left: number, width: number }} Extent Fractions of the axis. */

const GAP = 0.7;
const NARROWEST = 0.8;
const WIDEST = 6;

/**
 * Joins the intervals that overlap or touch.
 * @param {readonly Interval[]} intervals
 * @returns {Interval[]} In ascending order.
 */
export function merge(intervals) {
  /** @type {Interval[]} */
  const merged = [];
  for (const { first, last } of [...intervals].sort((a, b) => ascending(a.first, b.first))) {
    const open = merged.at(-1);
    if (!open || first > open.last + 1n) merged.push({ first, last });
    else if (last > open.last) open.last = last;
  }
  return merged;
}

/**
 * @param {readonly Interval[]} intervals
 * @returns {(interval: Interval) => Extent} Places any interval whose ends are ends of the given ones.
 */
export function createScale(intervals) {
  const edges = [...new Set(intervals.flatMap(({ first, last }) => [first, last + 1n]))];
  edges.sort(ascending);
  const used = merge(intervals);
  const mostBits = Math.max(...intervals.map(({ first, last }) => bitLength(last - first + 1n)));

  /** @type {Map<bigint, number>} */
  const offsets = new Map();
  let total = 0;
  for (const [index, edge] of edges.entries()) {
    offsets.set(edge, total);
    const next = edges[index + 1];
    if (next === undefined) break;
    const isUsed = used.some(({ first, last }) => first <= edge && edge <= last);
    const share = bitLength(next - edge) / mostBits;
    total += isUsed ? NARROWEST + (WIDEST - NARROWEST) * share ** 2 : GAP;
  }

  return ({ first, last }) => {
    const left = (offsets.get(first) ?? 0) / total;
    return { left, width: (offsets.get(last + 1n) ?? total) / total - left };
  };
}
