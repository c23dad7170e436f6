// Cuts the marked part of a line out of a file, without decoding the rest: a dump can be hundreds
// of megabytes, and minified JSON is all one line.

/** @import { Span } from "../../types.js" */

/** @typedef {{ before: string, marked: string, after: string }} Excerpt */

/** How much of a long line is shown, in bytes, on each side of the mark and within it. */
const CONTEXT = 80;
const LONGEST_MARK = 160;
const CUT = "...";
const BOM = "efbbbf";
const LF = 0x0a;
const CR = 0x0d;

/**
 * The first line of each span, found in one pass over `utf8`.
 * @param {Buffer} utf8
 * @param {Span[]} spans
 */
export function excerpts(utf8, spans) {
  /** @type {Map<Span, Excerpt>} */
  const found = new Map();
  let line = 1;
  let lineStart = utf8.toString("hex", 0, 3) === BOM ? 3 : 0;
  let column = 1;
  let offset = lineStart;

  for (const span of spans.toSorted(byStart)) {
    for (; line < span.start.line; line++) {
      lineStart = nextLine(utf8, offset);
      offset = lineStart;
      column = 1;
    }
    offset = advance(utf8, offset, span.start.column - column);
    column = span.start.column;
    const units = span.end.line === line ? span.end.column - column : Infinity;
    found.set(span, cut(utf8, lineStart, offset, units));
  }
  return found;
}

/**
 * @param {Span} a
 * @param {Span} b
 */
export const byStart = (a, b) => a.start.line - b.start.line || a.start.column - b.start.column;

/**
 * The offset `units` UTF-16 units on, or the end of the line if that comes first.
 * @param {Buffer} utf8
 * @param {number} from
 * @param {number} units
 */
function advance(utf8, from, units) {
  let offset = from;
  for (let left = units; left > 0 && !endsLine(utf8, offset); left--) {
    const lead = utf8[offset];
    offset += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead >= 0xf0) left--;
  }
  return offset;
}

/**
 * @param {Buffer} utf8
 * @param {number} offset
 */
function endsLine(utf8, offset) {
  return offset >= utf8.length || utf8[offset] === LF || utf8[offset] === CR;
}

/**
 * @param {Buffer} utf8
 * @param {number} from
 */
function nextLine(utf8, from) {
  let end = from;
  while (!endsLine(utf8, end)) end++;
  return end + (utf8[end] === CR && utf8[end + 1] === LF ? 2 : 1);
}

/**
 * @param {Buffer} utf8
 * @param {number} lineStart
 * @param {number} start
 * @param {number} units
 * @returns {Excerpt}
 */
function cut(utf8, lineStart, start, units) {
  let from = Math.max(lineStart, start - CONTEXT);
  while ((utf8[from] & 0xc0) === 0x80) from++;
  const end = advance(utf8, start, Math.min(units, LONGEST_MARK));
  const to = advance(utf8, end, CONTEXT);
  return {
    before: (from > lineStart ? CUT : "") + utf8.toString("utf8", from, start),
    marked: utf8.toString("utf8", start, end),
    after: utf8.toString("utf8", end, to) + (endsLine(utf8, to) ? "" : CUT),
  };
}
