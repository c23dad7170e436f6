// The verdict in a word. "Clean" is a claim, and is made only if the check could support it.
import type { Check } from "../engine/jobs.js";
import type { Context } from "../workspace/snapshot.js";
import { h, plural } from "./dom.js";

export type Verdict = { pills: HTMLElement[]; isClean: boolean; gaps: string[] };

export function verdictOf(check: Check, context: Context): Verdict {
  const { summary, clusters } = check.report;
  const gaps = gapsIn(check, context);
  const pill = (kind: string, text: string) => h("span", { className: `pill ${kind}` }, text);
  const pills = Object.entries({
    error: summary.errors,
    warning: summary.warnings,
    note: summary.notes,
  })
    .filter(([, count]) => count > 0)
    .map(([level, count]) => pill(level, plural(count, level)));
  if (pills.length > 0) return { pills, isClean: false, gaps };
  if (gaps.length === 0) return { pills: [pill("ok", "Clean")], isClean: true, gaps };
  const word = clusters.length === 0 && !summary.compared ? "Nothing compared" : "Partly checked";
  return { pills: [pill("note", word)], isClean: false, gaps };
}

/** What a check lacked, without which finding nothing says little. */
function gapsIn(
  { report, unused, isUnchanged }: Check,
  { passedOver = [], update, base }: Context,
) {
  const { clusters, unjoined, summary } = report;
  const facts = new Set(clusters.flatMap(({ lacks }) => lacks.map(({ fact }) => fact)));
  const ranges = [facts.has("pod-range") && "pod", facts.has("service-range") && "service"].filter(
    Boolean,
  );
  const whose = clusters.length > 1 ? "A cluster’s" : "The";
  const unread = passedOver.filter(({ matters }) => matters).length;
  return [
    clusters.length === 0 && "No cluster was found, so each document was checked alone.",
    ranges.length > 0 &&
      `${whose} ${ranges.join(" and ")} ${ranges.length > 1 ? "ranges are" : "range is"} not known.`,
    unjoined.length > 0 && `${plural(unjoined.length, "file")} joined no cluster.`,
    unread > 0 && `${plural(unread, "file")} could not be read.`,
    summary.unchecked > 0 && `${plural(summary.unchecked, "value")} could not be known.`,
    unused.lines.length > 0 &&
      `${plural(unused.lines.length, "line")} of the reserved networks could not be read.`,
    ...unused.files.map(({ file }) => `${file} could not be used.`),
    isUnchanged && "The live version is the same text, so no update was checked.",
    update &&
      !isUnchanged &&
      !base &&
      !summary.compared &&
      "Nothing was compared with a live version.",
  ].filter((gap) => typeof gap === "string");
}
