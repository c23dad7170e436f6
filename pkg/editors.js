// For `netvet/monaco`: the text and the fixes for a place.

/** @import { DescribedCluster, DescribedRange, Finding, Location, Position, Span } from "./types.js" */

const ROLES = {
  pods: "Pod range",
  services: "Service range",
  nodes: "Node network",
  "load-balancer": "Load-balancer pool",
  reserved: "Reserved network",
};

/** From here on, a count is easier to read as a power of two. */
const MAX_DIGITS = 10;

/**
 * One paragraph of Markdown for each cluster that uses the range: a base can serve several.
 * @param {readonly DescribedCluster[]} clusters
 * @param {string} file
 * @param {Position} position
 * @returns {{ span: Span, markdown: string } | undefined}
 */
export function hoverAt(clusters, file, position) {
  const paragraphs = new Set();
  let span;
  for (const cluster of clusters) {
    for (const range of cluster.ranges) {
      const { place } = range;
      // A default is not written, so its place holds something else.
      if (range.default || place?.file !== file || !place.span) continue;
      if (!touches(place.span, { start: position, end: position })) continue;
      span ??= place.span;
      paragraphs.add(paragraph(range, cluster));
    }
  }
  return span && { span, markdown: [...paragraphs].join("\n\n") };
}

/**
 * Ends count, since a cursor sits between characters.
 * @param {Span} a
 * @param {Span} b
 */
const touches = (a, b) => !isBefore(a.end, b.start) && !isBefore(b.end, a.start);

/**
 * @param {Position} a
 * @param {Position} b
 */
const isBefore = (a, b) => a.line < b.line || (a.line === b.line && a.column < b.column);

/**
 * @param {DescribedRange} range
 * @param {DescribedCluster} cluster
 */
function paragraph({ role, cidr, first, last, addresses, nodePrefix, nodeBlocks }, { name }) {
  return [
    `**${ROLES[role]}** \`${cidr}\` of cluster ${codeSpan(name)}`,
    `Addresses: ${amount(addresses)}, from \`${first}\` to \`${last}\``,
    ...(nodeBlocks ? [`Node blocks of /${nodePrefix}: ${amount(nodeBlocks)}`] : []),
  ].join("  \n");
}

/**
 * The user's text, where no Markdown in it has any effect.
 * @param {string} text
 */
const codeSpan = (text) => `\`${text.replace(/[`\s]+/g, " ")}\``;

/** @param {string} digits */
function amount(digits) {
  if (digits.length <= MAX_DIGITS) return Number(digits).toLocaleString("en");
  const power = Math.round(Math.log2(Number(digits)));
  return `${BigInt(digits) === 2n ** BigInt(power) ? "" : "about "}2^${power}`;
}

/**
 * A finding's text, for an editor that shows the source and the rule by itself.
 * @param {Finding} finding
 */
export function findingText({ message, rejectedBy, help }) {
  const refusal = rejectedBy.length > 0 && `Refused by ${rejectedBy.join(", ")}.`;
  return [message, refusal, help].filter(Boolean).join("\n");
}

/**
 * The fixes of the findings that have a place, their own or a related one, at `span` of `file`.
 * @param {readonly Finding[]} findings
 * @param {string} file
 * @param {Span} span
 */
export function fixesAt(findings, file, span) {
  /** @param {Location} place */
  const isHere = (place) => place.file === file && place.span && touches(place.span, span);
  return findings.flatMap((finding) => {
    const { fix, related } = finding;
    if (!fix || ![finding, ...related].some(isHere)) return [];
    const title = fix.safe ? fix.title : `${fix.title} (changes the meaning)`;
    return [{ ...fix, title, finding }];
  });
}
