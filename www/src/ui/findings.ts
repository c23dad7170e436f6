import type { Finding, Fix, Location, Summary } from "netvet";
import type { Check } from "../engine/jobs.js";
import type { Workspace } from "../workspace/workspace.js";
import { applyFix, applySafeFixes, reveal } from "./actions.js";
import { drawChanges } from "./changes.js";
import { button, byId, h, type Pages, paged, plural, prose } from "./dom.js";
import { icon } from "./icons.js";
import { ruleUrl } from "./links.js";
import { notifyFailure } from "./notice.js";
import { verdictOf } from "./verdict.js";

const FINDINGS_PER_PAGE = 50;
const RELATED_PER_PAGE = 3;

export function drawReport(workspace: Workspace, check: Check, pages: Pages) {
  const { findings, summary, kubernetesVersion, changes } = check.report;
  const { pills, isClean, gaps } = verdictOf(check, workspace.context);
  const release = h("span", { className: "hint" }, `Kubernetes ${kubernetesVersion}`);
  byId("verdict").replaceChildren(...pills, release);
  byId("fix-all").hidden = !findings.some(({ fix }) => fix?.safe);
  byId("fix-all").onclick = () => applySafeFixes(workspace).catch(notifyFailure);

  const items = paged(findings, FINDINGS_PER_PAGE, (finding) => drawFinding(workspace, finding), {
    wrap: (more) => h("li", {}, more),
    page: pages.of("findings"),
  });
  const outcome = isClean
    ? [icon("ok"), "netvet found nothing wrong."]
    : [icon("note"), "netvet found no fault, but could not make every check."];
  const limits = [...(summary.checked > 0 ? gaps : []), ...caveats(summary)].join(" ");
  byId("findings").replaceChildren(
    items.length > 0 ? h("ol", {}, ...items) : h("p", { className: "outcome" }, ...outcome),
    limits && h("p", { className: "caveat" }, limits),
    changes ? drawChanges(changes, workspace.context.base?.name ?? "the base", pages) : "",
  );
}

export function drawFailure(message: string, retry: () => void) {
  byId("verdict").replaceChildren(h("span", { className: "pill error" }, "Not checked"));
  byId("fix-all").hidden = true;
  const reason = h("span", {}, ...prose(message), " ", button("link", retry, "Try again"));
  byId("findings").replaceChildren(h("p", { className: "outcome" }, icon("error"), reason));
}

/** What else the verdict does not cover. */
function caveats({ omitted, inBaseline, siteUnknown }: Summary) {
  return [
    omitted > 0 && `Not listed: ${plural(omitted, "more finding")}.`,
    inBaseline && `The baseline hides ${plural(inBaseline, "finding")}.`,
    siteUnknown &&
      "Add reserved networks or node addresses to check these ranges against your site.",
  ].filter(Boolean);
}

function drawFinding(workspace: Workspace, finding: Finding) {
  const { severity, message, help, rule, related, fix, cluster } = finding;
  const link = (place: Location, ...label: (Node | string)[]) =>
    button("link", () => reveal(workspace, place), ...label);

  const item = h(
    "li",
    { className: "finding" },
    icon(severity, severity),
    button("message", () => reveal(workspace, finding), ...prose(message)),
    help && h("p", { className: "help" }, ...prose(help)),
    h(
      "p",
      { className: "facts" },
      drawRefusal(finding),
      h("span", { className: "place" }, where(finding)),
      cluster && h("span", {}, `in ${cluster}`),
      ...paged(related, RELATED_PER_PAGE, (place) =>
        link(place, ...prose(place.message), `, ${where(place, finding)}`),
      ),
      h("a", { href: ruleUrl(rule) }, rule),
    ),
    fix && drawFix(workspace, fix),
  );
  item.dataset.rule = rule;
  return item;
}

function drawRefusal({ rejectedBy, severity, path }: Finding) {
  if (rejectedBy.length > 0) {
    return h("span", { className: "refusal" }, `Refused by ${rejectedBy.join(", ")}`);
  }
  // A note, or a finding about the text as a whole, is nothing that a component could refuse.
  if (severity === "note" || path === "") return undefined;
  return h("span", { className: "admitted" }, "Nothing refuses it up front");
}

function drawFix(workspace: Workspace, fix: Fix) {
  return h(
    "p",
    { className: "remedy" },
    button("fix", () => applyFix(workspace, fix), ...prose(fix.title)),
    !fix.safe && h("span", {}, "Changes the meaning: review it"),
  );
}

function where({ file, span }: Location, from?: Location) {
  if (span && from && from.file === file) return `line ${span.start.line}`;
  return [file, span?.start.line].filter(Boolean).join(":");
}
