import { printable } from "./escape.js";
import { pageWidth, widthOf, wrap } from "./layout.js";
import { bold } from "./style.js";

const GAP = "  ";
const NARROWEST_WRAP = 16;

/**
 * Aligned columns that fit the page with an indent of two. A cell that is a list takes a line for
 * each item, the last column wraps, and a column with nothing in it is left out.
 * @param {(string | string[])[][]} rows
 * @param {string[]} [headings]
 */
export function table(rows, headings) {
  if (rows.length === 0) return [];
  const used = rows[0].flatMap((_, i) => (rows.some((row) => row[i].length) ? [i] : []));
  const grid = [...(headings ? [headings] : []), ...rows].map((row) =>
    used.map((column) => [row[column]].flat().map(printable)),
  );
  const widths = used
    .slice(0, -1)
    .map((_, i) => grid.reduce((most, row) => Math.max(most, ...row[i].map(widthOf)), 0));
  const taken = widths.reduce((sum, width) => sum + width + GAP.length, GAP.length);
  const room = Math.max(pageWidth() - taken, NARROWEST_WRAP);

  return grid.flatMap((row, index) => {
    const cells = row.with(
      -1,
      row[widths.length].flatMap((text) => wrap(text, room)),
    );
    const lines = rowLines(cells, widths);
    return headings && index === 0 ? lines.map(bold) : lines;
  });
}

/**
 * @param {string[][]} cells
 * @param {number[]} widths
 */
function rowLines(cells, widths) {
  const height = Math.max(...cells.map((cell) => cell.length));
  return Array.from({ length: height }, (_, line) =>
    cells
      .map((cell, column) => pad(cell[line] ?? "", widths[column] ?? 0))
      .join(GAP)
      .trimEnd(),
  );
}

/**
 * @param {string} text
 * @param {number} width
 */
const pad = (text, width) => text + " ".repeat(Math.max(width - widthOf(text), 0));
