// Checks the workspace as it changes, and hands the result to the panels.
import type { DescribedCluster } from "netvet";
import type { NetvetMap } from "netvet/map";
import { run } from "../engine/client.js";
import type { Check } from "../engine/jobs.js";
import { latest } from "../engine/latest.js";
import type { Workspace } from "../workspace/workspace.js";
import { drawAccount, type Unfolded } from "./account.js";
import { reveal } from "./actions.js";
import { drawAllocation } from "./allocation.js";
import { byId, Pages, plural } from "./dom.js";
import { drawFailure, drawReport } from "./findings.js";
import { nameByLanguage } from "./pastes.js";

/** The check is in a worker, and one for stale text is never shown, so it can start almost at once. */
const PAUSE_MS = 20;
/** Sending this many characters to the worker would be felt in typing, so that waits for a pause. */
const LARGE = 4_000_000;
const LARGE_PAUSE_MS = 500;

export function connectResults(workspace: Workspace) {
  const results = byId("results");
  const map = byId<NetvetMap>("map");
  const choice = byId<HTMLSelectElement>("cluster");
  let unfolded: Unfolded = { pages: new Pages(), lists: new Set() };

  function drawClusters(check?: Check) {
    const clusters = check?.clusters ?? [];
    offer(choice, clusters);
    const chosen = clusters[choice.selectedIndex - 1];
    const shown = chosen ? [chosen] : clusters;
    const drawn = clusters.filter(
      (other) => shown.includes(other) || chosen.linkedTo.includes(other.name),
    );
    if (check) drawAccount(workspace, check, shown, unfolded);
    else byId("account").replaceChildren();
    map.clusters = drawn;
    drawAllocation(workspace, drawn, unfolded.pages);
    byId("shortened").hidden = !check?.shortened;
    const { checked = 0, skipped = 0 } = check?.report.summary ?? {};
    const others =
      skipped > 0 ? `, and ${skipped.toLocaleString("en")} of other kinds skipped` : "";
    byId("documents").textContent = check ? plural(checked, "document") + others : "";
  }

  const check = latest({
    async start() {
      await nameByLanguage(workspace);
      return run("check", workspace.snapshot());
    },
    show(result) {
      workspace.accept(result);
      drawReport(workspace, result, unfolded.pages);
      drawClusters(result);
      results.ariaBusy = "false";
    },
    fail(message) {
      workspace.accept();
      drawFailure(message, recheck);
      drawClusters();
      results.ariaBusy = "false";
    },
  });

  function recheck() {
    results.ariaBusy = "true";
    check(workspace.size > LARGE ? LARGE_PAUSE_MS : PAUSE_MS);
  }

  map.addEventListener("netvet-select", ({ detail }) => reveal(workspace, detail));
  choice.onchange = () => drawClusters(workspace.result);
  workspace.on("input", recheck);
  workspace.on("replaced", () => {
    unfolded = { pages: new Pages(), lists: new Set() };
    choice.selectedIndex = 0;
    for (const panel of results.querySelectorAll(".scroll")) panel.scrollTop = 0;
  });
  check(0);
}

/** The choice stays for as long as there is a cluster of that name. */
function offer(choice: HTMLSelectElement, clusters: DescribedCluster[]) {
  const names = [`All ${clusters.length} clusters`, ...clusters.map(({ name }) => name)];
  choice.hidden = clusters.length < 2;
  if (String(names) === String([...choice.options].map(({ value }) => value))) return;
  const chosen = choice.value;
  choice.replaceChildren(...names.map((name) => new Option(name, name)));
  choice.selectedIndex = Math.max(names.indexOf(chosen), 0);
}
