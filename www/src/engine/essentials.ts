// The least that a share link can carry and still give the same verdict and the same map.
import { type DescribeResult, describe } from "netvet";
import { BASELINE_FILE, oldName, SETTINGS_FILE, type Snapshot } from "../workspace/snapshot.js";
import { toSources } from "./sources.js";

const PATIENCE_MS = 5000;

/** The files that the result speaks of. */
export function filesNamed({ clusters, report }: DescribeResult) {
  const members = clusters.flatMap(({ files }) => files);
  const places = report.findings.flatMap((finding) => [finding, ...finding.related]);
  const names = [...members, ...places].map(({ file }) => file);
  const deployers = members.map(({ deployedBy }) => deployedBy);
  return new Set([...names, ...deployers, ...report.unjoined, SETTINGS_FILE, BASELINE_FILE]);
}

/**
 * Others may count too, such as a kustomization that leads to one of those, so each is emptied to
 * see. A file that only has to exist stays, empty. `untried` were kept for want of time.
 */
export function essentials(snapshot: Snapshot) {
  const check = (files: Snapshot["files"]) => describe(toSources({ ...snapshot, files }).sources);
  const whole = check(snapshot.files);
  const [named, expected] = [filesNamed(whole), gist(whole)];
  let files = snapshot.files;
  function settleFor(fewer: Snapshot["files"]) {
    const isEnough = fewer.length > 0 && gist(check(fewer)) === expected;
    if (isEnough) files = fewer;
    return isEnough;
  }

  const others = files
    .map(({ name }) => name)
    .filter((name) => !named.has(name) && !named.has(oldName(name)));
  // Files of one name tend to have one job, so halving finds them together.
  const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
  const queue =
    others.length > 0 ? [others.sort((a, b) => baseName(a).localeCompare(baseName(b)))] : [];
  const deadline = performance.now() + PATIENCE_MS;
  while (queue.length > 0 && performance.now() < deadline) {
    const names = queue.shift() ?? [];
    const spare = new Set(names);
    const without = files.filter(({ name }) => !spare.has(name));
    const emptied = files.map((file) =>
      spare.has(file.name) ? { name: file.name, text: "" } : file,
    );
    if (settleFor(without) || settleFor(emptied) || names.length === 1) continue;
    queue.push(names.slice(0, names.length >> 1), names.slice(names.length >> 1));
  }
  return { files, untried: queue.flat().length };
}

function gist({ clusters, report }: DescribeResult) {
  const drawn = clusters.map(({ files: _files, paths: _paths, ...rest }) => rest);
  return JSON.stringify([
    report.findings,
    report.unjoined,
    report.clusters.map(({ lacks }) => lacks),
    drawn,
  ]);
}
