import type { RuleInfo } from "netvet";
import { run } from "../engine/client.js";
import { SETTINGS_FILE, type SnapshotFile } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";
import { open } from "./actions.js";
import { button, byId, h, prose } from "./dom.js";
import { icon } from "./icons.js";
import { notifyFailure } from "./notice.js";

type Side = "bad" | "good";

const EXAMPLE_NAME = "example.yaml";
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** Returns the function that opens the reference at a rule. */
export function connectRules(workspace: Workspace) {
  const dialog = byId<HTMLDialogElement>("rules");
  const filter = byId<HTMLInputElement>("rule-filter");
  const list = byId("rule-list");
  const entries = new Map<RuleInfo, HTMLElement>();

  function choose(chosen: RuleInfo) {
    for (const [rule, entry] of entries) entry.ariaCurrent = rule === chosen ? "true" : null;
    byId("rule").replaceChildren(...drawRule(chosen, tryOut));
    byId("rule").scrollTop = 0;
  }

  async function tryOut(rule: RuleInfo, side: Side) {
    const { [side]: text, old } = rule;
    const named = rule.files?.map((file) => ({ name: file.name, text: file[side] }));
    const { readAs } = await run("paths", { pasted: { name: EXAMPLE_NAME, start: text } });
    const files: SnapshotFile[] = named ?? [{ name: readAs ?? EXAMPLE_NAME, text, old }];
    if (rule.options) {
      const settings = JSON.stringify({ version: 1, ...rule.options }, null, 2);
      files.push({ name: SETTINGS_FILE, text: `${settings}\n` });
    }
    open(workspace, { files, update: old !== undefined, hasSettings: true }, "example");
    dialog.close();
  }

  function applyFilter() {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const [{ id, summary, explanation }, entry] of entries) {
      const text = `${id} ${summary} ${explanation}`.toLowerCase();
      entry.hidden = !words.every((word) => text.includes(word));
    }
    byId("no-rule").hidden = [...entries.values()].some(({ hidden }) => !hidden);
  }

  /** The filter stands above the first rule. */
  function step(event: KeyboardEvent) {
    if (!Object.hasOwn(STEPS, event.key)) return;
    event.preventDefault();
    const stops = [filter, ...entries.values()].filter(({ hidden }) => !hidden);
    const next = stops[stops.indexOf(event.target as HTMLElement) + STEPS[event.key]];
    next?.focus();
    next?.click();
  }

  async function load() {
    const rules = await run("rules");
    if (entries.size > 0) return;
    for (const rule of rules.sort((a, b) => a.id.localeCompare(b.id, "en"))) {
      entries.set(
        rule,
        button("", () => choose(rule), icon(rule.severity), rule.id),
      );
    }
    list.replaceChildren(...entries.values());
  }

  async function show(id?: string) {
    if (entries.size === 0) await load();
    const found = [...entries].find(([rule]) => id === undefined || rule.id === id);
    if (!found) throw new Error(`There is no rule named “${id?.slice(0, 80)}”.`);
    const [rule, entry] = found;
    filter.value = "";
    applyFilter();
    choose(rule);
    dialog.showModal();
    (id ? entry : filter).focus();
  }

  filter.oninput = applyFilter;
  filter.onkeydown = step;
  list.onkeydown = step;
  byId("open-rules").onclick = () => show().catch(notifyFailure);
  return (id: string) => show(id).catch(notifyFailure);
}

function drawRule(rule: RuleInfo, tryOut: (rule: RuleInfo, side: Side) => void) {
  const example = (title: string, text: string, action?: HTMLElement) =>
    h("figure", {}, h("figcaption", {}, title, action), h("pre", {}, text.trimEnd()));
  const opener = (side: Side) => button("link", () => tryOut(rule, side), "Open in the editor");

  return [
    h("h3", {}, rule.id, h("span", { className: `pill ${rule.severity}` }, rule.severity)),
    h("p", { className: "lead" }, ...prose(rule.summary)),
    ...rule.explanation.split("\n\n").map((paragraph) => h("p", {}, ...prose(paragraph))),
    rule.old ? example("Before the update", rule.old) : "",
    example("Raises it", rule.bad, opener("bad")),
    example("Passes", rule.good, opener("good")),
  ];
}
