import { h } from "./dom.js";
import { createScale, merge } from "./scale.js";

/** @import { Family, Location } from "../types.js" */
/** @import { Row } from "./rows.js" */
/** @import { Extent, Interval } from "./scale.js" */

const MOST_ROWS = 40;
/** How many characters fit along the narrowest axis that shows its labels. */
const AXIS_CHARACTERS = 54;

/**
 * One row for each range, all on one axis, with a band down through each faulty overlap.
 * @param {Family} family
 * @param {Row[]} rows
 * @param {(place: Location) => void} select
 */
export function drawChart(family, rows, select) {
  const shown = mostTelling(rows);
  const marks = shown.flatMap((row) => row.marks);
  const overlaps = merge(shown.flatMap((row) => row.overlaps));
  const scale = createScale([...marks, ...shown.flatMap((row) => row.overlaps)]);
  const islands = merge(marks);
  const left = rows.length - shown.length;

  const starts = islands.flatMap(
    (island) => marks.find(({ first }) => first === island.first) ?? [],
  );
  const ticks = drawTicks(starts.map((mark) => ({ text: mark.start, left: scale(mark).left })));
  const backdrop = h(
    "div",
    { className: "backdrop", ariaHidden: "true" },
    ...islands.map((island) => placed("island", scale(island))),
    ...overlaps.map((overlap) => placed("band", scale(overlap))),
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
    left > 0 && h("p", { className: "aside" }, `${left.toLocaleString("en")} more are not drawn.`),
  );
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
 * Keeps the rows at fault when there are too many to read.
 * @param {Row[]} rows
 */
function mostTelling(rows) {
  const faulty = rows.filter((row) => row.against.length > 0);
  const kept = new Set([...new Set([...faulty, ...rows])].slice(0, MOST_ROWS));
  return rows.filter((row) => kept.has(row));
}

/**
 * @param {Row} row
 * @param {(interval: Interval) => Extent} scale
 * @param {(place: Location) => void} select
 */
function drawRow(row, scale, select) {
  const { place, against } = row;
  const conflict = against.length > 0 && `conflicts with ${against.join(", ")}`;
  const details = [row.label, row.isDefault && "default", row.size].filter(Boolean).join(" · ");
  const name = h(
    "span",
    { className: "name" },
    h("span", { className: "value" }, row.value),
    conflict && h("span", { className: "alert", role: "img", ariaLabel: conflict }, "!"),
    h("span", { className: "details" }, details),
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
  element.className = "row";
  element.dataset.role = row.role;
  element.title = [row.value, details, conflict].filter(Boolean).join("\n");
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
