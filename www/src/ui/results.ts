// Checks the workspace as it changes, and hands the result to the panels.
import type { NetvetMap } from "netvet/map";
import { run } from "../engine/client.js";
import { latest } from "../engine/latest.js";
import { toSources } from "../workspace/sources.js";
import type { Workspace } from "../workspace/workspace.js";
import { reveal } from "./actions.js";
import { drawAllocation } from "./allocation.js";
import { byId } from "./dom.js";
import { drawFailure, drawReport } from "./findings.js";

const PAUSE_MS = 120;
const LARGE_PAUSE_MS = 500;
const LARGE = 500_000;

export function connectResults(workspace: Workspace) {
  const results = byId("results");
  const map = byId<NetvetMap>("map");
  map.addEventListener("netvet-select", ({ detail }) => reveal(workspace, detail));

  const check = latest({
    start: () => run("check", toSources(workspace.snapshot())),
    show({ report, clusters, nodes, shortened }) {
      workspace.accept(report.findings);
      drawReport(workspace, report);
      drawAllocation(workspace, nodes);
      map.clusters = clusters;
      byId("shortened").hidden = !shortened;
      results.ariaBusy = "false";
    },
    fail(message) {
      workspace.accept([]);
      drawFailure(message);
      drawAllocation(workspace, []);
      map.clusters = [];
      byId("shortened").hidden = true;
      results.ariaBusy = "false";
    },
  });

  workspace.on("input", () => {
    results.ariaBusy = "true";
    check(workspace.size > LARGE ? LARGE_PAUSE_MS : PAUSE_MS);
  });
  check(0);
}
