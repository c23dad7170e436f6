import type { Finding, Fix, Location, Report, Summary } from "netvet";
import type { Workspace } from "../workspace/workspace.js";
import { applyFix, reveal } from "./actions.js";
import { button, byId, h, paged, plural, prose } from "./dom.js";
import { icon } from "./icons.js";
import { ruleUrl } from "./links.js";

const FINDINGS_PER_PAGE = 50;
const RELATED_PER_PAGE = 3;

export function drawReport(workspace: Workspace, { findings, summary, kubernetesVersion }: Report) {
  const scope = `${plural(summary.checked, "document")} · Kubernetes ${kubernetesVersion}`;
  byId("verdict").replaceChildren(...drawCounts(summary), h("span", { className: "hint" }, scope));

  const items = paged(
    findings,
    FINDINGS_PER_PAGE,
    (finding) => drawFinding(workspace, finding),
    (more) => h("li", {}, more),
  );
  byId("findings").replaceChildren(
    items.length > 0
      ? h("ol", {}, ...items)
      : h("p", { className: "outcome" }, icon("ok"), "netvet found nothing wrong."),
    ...caveats(summary).map((caveat) => h("p", { className: "caveat" }, caveat)),
  );
}

export function drawFailure(message: string) {
  byId("verdict").replaceChildren(h("span", { className: "pill error" }, "Not checked"));
  byId("findings").replaceChildren(
    h("p", { className: "outcome" }, icon("error"), h("span", {}, ...prose(message))),
  );
}

function drawCounts({ errors, warnings, notes }: Summary) {
  const pills = Object.entries({ error: errors, warning: warnings, note: notes })
    .filter(([, count]) => count > 0)
    .map(([level, count]) => h("span", { className: `pill ${level}` }, plural(count, level)));
  return pills.length > 0 ? pills : [h("span", { className: "pill ok" }, "Clean")];
}

/** What the verdict does not cover. */
function caveats({ omitted, skipped, unchecked, siteUnknown }: Summary) {
  return [
    omitted > 0 && `Not listed: ${plural(omitted, "more finding")}.`,
    skipped > 0 && `Skipped: ${plural(skipped, "document")} that netvet does not read.`,
    unchecked > 0 && `Not checked: ${plural(unchecked, "value")} that netvet cannot know.`,
    siteUnknown &&
      "Add reserved networks or node addresses to check these ranges against your site.",
  ].filter((caveat) => caveat !== false);
}

function drawFinding(workspace: Workspace, finding: Finding) {
  const { severity, message, help, rule, related, fix } = finding;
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
      h("span", {}, where(finding)),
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
