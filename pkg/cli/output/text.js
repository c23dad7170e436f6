// Findings for people, in the manner of rustc.
import { printable } from "./escape.js";
import { byStart, excerpts } from "./excerpt.js";
import { pageWidth, widthOf, wrap } from "./layout.js";
import { bold, bySeverity, frame } from "./style.js";

/** @import { Finding, Location, Span } from "../../types.js" */
/** @import { Excerpt } from "./excerpt.js" */

/**
 * A place to underline.
 * @typedef {{ place: Location, label: string, stroke: string, paint(text: string): string }} Mark
 */

const REMARKS_SHOWN = 5;

/**
 * Each finding, followed by an empty line. Notes that only state a fact, of which a template has
 * dozens, come first and take a line each, so that they do not bury the faults.
 * @param {Finding[]} findings
 * @param {{ name: string, utf8: Buffer }[]} files
 */
export function findingLines(findings, files) {
  const remarks = remarkLines(findings.filter(isRemark));
  const faults = findings.filter((finding) => !isRemark(finding));
  const quotes = quoteAll(faults, files);
  const blocks = [remarks, ...faults.map((finding) => render(finding, quotes))];
  return blocks.flatMap((lines) => (lines.length > 0 ? [...lines, ""] : []));
}

/** @param {Finding} finding */
function isRemark({ severity, related, rejectedBy, help, fix }) {
  return severity === "note" && related.length + rejectedBy.length === 0 && !help && !fix;
}

/**
 * The first few of each rule, and a count of the rest.
 * @param {Finding[]} remarks
 */
function remarkLines(remarks) {
  return [...new Set(remarks.map(({ rule }) => rule))].flatMap((rule) => {
    const all = remarks.filter((finding) => finding.rule === rule);
    if (all.length <= 2 * REMARKS_SHOWN) return all.map(remark);
    const message = `and ${all.length - REMARKS_SHOWN} more, which \`--format json\` lists`;
    return [...all.slice(0, REMARKS_SHOWN), { rule, message }].map(remark);
  });
}

/** @param {Pick<Finding, "rule" | "message" | "file" | "span">} finding */
function remark(finding) {
  const text = [fileAndLine(finding), finding.message].filter(Boolean).join(": ");
  return `${bySeverity.note(`note[${finding.rule}]`)}: ${printable(text)}`;
}

/**
 * `file:line`, or as much of it as is known.
 * @param {Pick<Location, "file" | "span">} [place]
 */
export function fileAndLine(place) {
  return [place?.file, place?.span?.start.line].filter(Boolean).join(":");
}

/**
 * @param {Finding[]} findings
 * @param {{ name: string, utf8: Buffer }[]} files
 */
function quoteAll(findings, files) {
  /** @type {Map<string | undefined, Span[]>} */
  const wanted = new Map(files.map(({ name }) => [name, []]));
  for (const { file, span } of findings.flatMap((finding) => [finding, ...finding.related])) {
    if (span) wanted.get(file)?.push(span);
  }
  return new Map(files.flatMap(({ name, utf8 }) => [...excerpts(utf8, wanted.get(name) ?? [])]));
}

/**
 * @param {Finding} finding
 * @param {Map<Span, Excerpt>} quotes
 */
function render(finding, quotes) {
  const paint = bySeverity[finding.severity];
  /** @type {Mark[]} */
  const marks = [
    { place: finding, label: "", stroke: "^", paint },
    ...finding.related.map((place) => ({ place, label: place.message, stroke: "-", paint: frame })),
  ];
  const gutter = Math.max(...marks.map(({ place }) => String(place.span?.start.line ?? 0).length));
  const margin = " ".repeat(gutter);

  const title = paint(`${finding.severity}[${finding.rule}]`);
  const lines = [`${title}: ${bold(printable(finding.message))}`];
  for (const file of new Set(marks.map(({ place }) => place.file))) {
    const here = marks.filter(({ place }) => place.file === file);
    const arrow = frame(file === finding.file ? "-->" : ":::");
    if (file) lines.push(`${margin}${arrow} ${printable(heading(here[0].place))}`);
    lines.push(...snippet(here, quotes, gutter));
  }
  for (const [name, text] of notes(finding)) {
    const indent = gutter + ` = ${name}: `.length;
    const [first, ...rest] = wrap(printable(text), pageWidth() - indent);
    lines.push(`${margin} ${frame("=")} ${bold(name)}: ${first}`);
    lines.push(...rest.map((line) => " ".repeat(indent) + line));
  }
  return lines;
}

/** @param {Location} place */
function heading(place) {
  const column = place.span ? `:${place.span.start.column}` : "";
  return `${fileAndLine(place)}${column}${place.object ? ` (${place.object})` : ""}`;
}

/**
 * The marked lines of one file, in their order.
 * @param {Mark[]} marks
 * @param {Map<Span, Excerpt>} quotes
 * @param {number} gutter
 */
function snippet(marks, quotes, gutter) {
  const quoted = marks.flatMap((mark) => {
    const { span } = mark.place;
    const excerpt = span && quotes.get(span);
    return span && excerpt ? [{ ...mark, span, excerpt }] : [];
  });
  if (quoted.length === 0) return [];

  const rail = (number = "") => frame(`${number.padStart(gutter)} |`);
  const lines = [rail()];
  let previous = { line: Infinity, source: "" };
  for (const { span, excerpt, stroke, label, paint } of quoted.sort((a, b) =>
    byStart(a.span, b.span),
  )) {
    const { line } = span.start;
    const [before, marked, after] = [excerpt.before, excerpt.marked, excerpt.after].map(shown);
    const source = `${rail(String(line))} ${before}${marked}${after}`.trimEnd();
    if (line > previous.line + 1) lines.push(frame("..."));
    if (source !== previous.source) lines.push(source);
    const underline = `${stroke.repeat(widthOf(marked) || 1)} ${printable(label)}`.trimEnd();
    lines.push(`${rail()} ${" ".repeat(widthOf(before))}${paint(underline)}`);
    previous = { line, source };
  }
  return [...lines, rail()];
}

/** @param {string} source */
const shown = (source) => printable(source).replaceAll("\t", "    ");

/**
 * @param {Finding} finding
 * @returns {string[][]}
 */
function notes({ file, related, cluster, rejectedBy, help, fix }) {
  const unquoted = related.filter(({ span }) => !span).map(({ message }) => ["note", message]);
  return [
    ...unquoted,
    ["cluster", cluster && cluster !== file ? cluster : ""],
    ["refused by", rejectedBy.join(", ")],
    ["help", help ?? ""],
    [fix?.safe ? "fix" : "unsafe fix", fix?.title ?? ""],
  ].filter(([, text]) => text);
}
