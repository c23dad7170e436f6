// Fleets: ten times the clusters may cost twelve times the time and the memory.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { LAYOUTS } from "./fleets/layouts.mjs";
import { writeFiles } from "./folders.mjs";
import { peakMemory } from "./memory.mjs";
import { NATIVE, race, row, runProcess, size } from "./race.mjs";

const [FEW, MANY, MOST] = [100, 1000, 5500];

/**
 * The command for a fleet, once it has shown one error for each cluster, and nothing else.
 * @param {string} scratch
 * @param {string} layout
 * @param {number} count
 */
function checking(scratch, layout, count) {
  const folder = join(scratch, `${layout}-${count}`);
  writeFiles(folder, LAYOUTS[layout](count));
  const { stdout, stderr } = spawnSync(NATIVE, ["--format", "json", folder], {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const { errors, warnings } = JSON.parse(stdout || "{}").summary ?? {};
  if (errors !== count || warnings > 0) {
    throw new Error(
      `${count} clusters, ${layout}: ${errors} errors, ${warnings} warnings ${stderr}`,
    );
  }
  return [NATIVE, folder];
}

/** @param {string} scratch */
export function fleets(scratch) {
  for (const layout of Object.keys(LAYOUTS)) {
    const [few, many, most] = [FEW, MANY, MOST].map((count) => checking(scratch, layout, count));
    const jobs = [few, many, most].map((command) => () => runProcess(command, 1));
    const peaks = [many, few].map((command) => peakMemory(command, 1));
    row(`native, 1,000 clusters, ${layout}`, "100", race({ rounds: 7 }, jobs[1], jobs[0]), 12);
    row("its peak memory", "100", peaks, 12, size);
    row("5,500 of them", "1,000", race({ rounds: 1 }, jobs[2], jobs[1]), null);
  }
}
