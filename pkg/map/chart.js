import { h } from "./dom.js";
import { createScale, merge } from "./scale.js";

/** @import { Family, Location } from "../types.js" */
/** @import { Row } from "./rows.js" */
/** @import { Extent, Interval } from "./scale.js" */

const MOST_ROWS = 40;
/** Of those, how many go first to the plan's own rows that are at fault, and then to its others. */
const [FOR_FAULTS, FOR_THE_PLAN] = [20, 10];
/** How many characters fit along the narrowest axis that shows its labels. */
const AXIS_CHARACTERS = 54;
const MOST_NAMED = 5;

/**
 * One row for each range, all on one axis, with a band down through each faulty overlap.
 * @param {Family} family
 * @param {Row[]} rows
 * @param {(place: Location) => void} select
 */
export function drawChart(family, rows, select) {
  const shown = withOverlapsInSight(mostTelling(rows));
  const marks = shown.flatMap((row) => row.marks);
  const bands = ["warning", "error"].map((severity) => ({
    severity,
    overlaps: merge(
      shown.filter((row) => severityOf(row) === severity).flatMap((row) => row.overlaps),
    ),
  }));
  const scale = createScale([...marks, ...shown.flatMap((row) => row.overlaps)]);
  const islands = merge(marks);

  const starts = islands.flatMap(
    (island) => marks.find(({ first }) => first === island.first) ?? [],
  );
  const ticks = drawTicks(starts.map((mark) => ({ text: mark.start, left: scale(mark).left })));
  const backdrop = h(
    "div",
    { className: "backdrop", ariaHidden: "true" },
    ...islands.map((island) => placed("island", scale(island))),
    ...bands.flatMap(({ severity, overlaps }) =>
      overlaps.map((overlap) => placed(`band ${severity}`, scale(overlap))),
    ),
  );
  return h(
    "div",
    { className: `chart ${family}`, role: "group", ariaLabel: `${family} addresses` },
    h(
      "div",
      { className: "axis", ariaHidden: "true" },
      h("span", { className: "family" }, family),
      h("span", { className: "track" }, ...ticks),
    ),
    h("div", { className: "rows" }, backdrop, ...shown.map((row) => drawRow(row, scale, select))),
    rows.length > shown.length && h("p", { className: "aside" }, leftOut(rows, shown)),
  );
}

/**
 * @param {Row[]} rows
 * @param {Row[]} shown
 */
function leftOut(rows, shown) {
  const faulty = rows.filter(severityOf).length - shown.filter(severityOf).length;
  const among = faulty > 0 ? `, ${faulty.toLocaleString("en")} of them at fault` : "";
  return `${(rows.length - shown.length).toLocaleString("en")} more are not drawn${among}.`;
}

/** @param {Row} row */
function severityOf({ faults }) {
  return faults.some(({ severity }) => severity === "error") ? "error" : faults[0]?.severity;
}

/**
 * Labels the start of each stretch of used addresses, where there is room.
 * @param {{ text: string, left: number }[]} labels From left to right.
 */
function drawTicks(labels) {
  let taken = 0;
  return labels.flatMap(({ text, left }) => {
    const width = (text.length + 1) / AXIS_CHARACTERS;
    const start = Math.min(left, 1 - width);
    if (start < taken) return [];
    taken = start + width;
    return placed(start < left ? "tick last" : "tick", { left: start, width }, text);
  });
}

/**
 * When there are too many to read, keeps the plan's own before the site's, and faults before either.
 * @param {Row[]} rows
 */
function mostTelling(rows) {
  const own = rows.filter(({ role }) => role !== "reserved");
  const plan = own.filter(({ role }) => role !== "network");
  const isCore = (/** @type {Row} */ row) => row.isRange && ["pods", "services"].includes(row.role);
  const byRank = new Set([
    ...own.filter(severityOf).slice(0, FOR_FAULTS),
    ...[...new Set([...plan.filter(isCore), ...plan])].slice(0, FOR_THE_PLAN),
    ...rows.filter(severityOf),
    ...plan,
    ...own,
    ...rows,
  ]);
  const kept = new Set([...byRank].slice(0, MOST_ROWS));
  return rows.filter((row) => kept.has(row));
}

/**
 * A range may overlap thousands of others, and the axis has room only for those that are drawn.
 * @param {Row[]} rows
 */
function withOverlapsInSight(rows) {
  const starts = new Set(rows.flatMap(({ marks }) => marks.map(({ first }) => first)));
  return rows.map((row) =>
    row.overlaps.length <= MOST_ROWS
      ? row
      : { ...row, overlaps: row.overlaps.filter(({ first }) => starts.has(first)) },
  );
}

/**
 * @param {Row} row
 * @param {(interval: Interval) => Extent} scale
 * @param {(place: Location) => void} select
 */
function drawRow(row, scale, select) {
  const { place, against, faults } = row;
  const messages = [...new Set(faults.map(({ message }) => message.replaceAll("`", "")))];
  const conflict =
    against.length > 0 ? `conflicts with ${against.slice(0, MOST_NAMED).join(", ")}` : messages[0];
  const details = [row.label, row.isDefault && "default", row.size].filter(Boolean).join(" · ");
  const name = h(
    "span",
    { className: "name" },
    h("span", { className: "value" }, row.value),
    faults.length > 0 && h("span", { className: "alert", role: "img", ariaLabel: conflict }, "!"),
    h("span", { className: "details" }, row.cluster && h("b", {}, `${row.cluster} `), details),
  );
  const shape = row.isRange ? "bar" : "pin";
  const track = h(
    "span",
    { className: "track", ariaHidden: "true" },
    ...row.marks.map((mark) => placed(row.isDefault ? `${shape} default` : shape, scale(mark))),
    ...row.overlaps.map((overlap) => placed(`${shape} overlap`, scale(overlap))),
  );

  const element = place
    ? h("button", { type: "button", onclick: () => select(place) }, name, track)
    : h("div", {}, name, track);
  element.className = `row ${severityOf(row) ?? ""}`.trim();
  element.dataset.role = row.role;
  element.title = [row.value, details, ...messages.slice(0, MOST_NAMED)].join("\n");
  return element;
}

/**
 * @param {string} className
 * @param {Extent} extent
 * @param {...string} children
 */
function placed(className, { left, width }, ...children) {
  const element = h("span", { className }, ...children);
  element.style.left = `${left * 100}%`;
  element.style.width = `${width * 100}%`;
  return element;
}
