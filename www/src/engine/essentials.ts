// The least that a share link can carry and still give the same findings and the same map.
import { type DescribeResult, describe } from "netvet";
import {
  BASELINE_FILE,
  SETTINGS_FILE,
  type Snapshot,
  type SnapshotFile,
} from "../workspace/snapshot.js";
import { gistOf } from "./gist.js";
import { byHalves } from "./halving.js";
import { GRAINS, masker } from "./masking.js";
import { toSources } from "./sources.js";

/** A file that there was no time to rule out is masked like the others. */
const FILES_MS = 35_000;
/** The page gives up on a worker after a minute. */
const ALL_MS = 55_000;
const TOO_SLOW =
  "There is too much here to work out what a link needs. Share one cluster, or fewer files.";

type Item = SnapshotFile & { isOfBase?: boolean };
type IsEnough = (items: Item[]) => boolean;

/** The files that the result speaks of. */
export function filesNamed({ clusters, report }: DescribeResult) {
  const members = clusters.flatMap(({ files }) => files);
  const places = report.findings.flatMap((finding) => [finding, ...finding.related]);
  const names = [...members, ...places].map(({ file }) => file);
  const deployers = members.map(({ deployedBy }) => deployedBy);
  return new Set([...names, ...deployers, ...report.unjoined, SETTINGS_FILE, BASELINE_FILE]);
}

/** `cluster`: the only one that the link has to show. */
export function essentials(snapshot: Snapshot, cluster?: string): Snapshot {
  const start = performance.now();
  const { files, base, update } = snapshot;
  const withItems = (items: Item[]): Snapshot => ({
    ...snapshot,
    files: items.filter(({ isOfBase }) => !isOfBase),
    base: base && { name: base.name, files: items.filter(({ isOfBase }) => isOfBase) },
  });
  const { sources, unused } = toSources(snapshot);
  const whole = describe(sources);
  const gist = gistOf(whole, cluster);
  function isEnough(items: Item[]) {
    const fewer = withItems(items);
    const trial = toSources(fewer);
    const isUsable = fewer.files.length > 0 && trial.unused.files.length === unused.files.length;
    return isUsable && gist.isIn(describe(trial.sources));
  }

  const all: Item[] = [
    // Outside update mode the old text is out of sight, and nobody means to send it.
    ...files.map(({ name, text, old, format }) => ({ name, text, format, ...(update && { old }) })),
    ...(base?.files ?? []).map((file) => ({ ...file, isOfBase: true })),
  ];
  const needed = withoutSpareFiles(all, filesNamed(whole), isEnough, start + FILES_MS);
  return withItems(withoutSpareValues(needed, gist.text, isEnough, start + ALL_MS));
}

/** A file that only has to exist stays, empty. */
function withoutSpareFiles(
  all: Item[],
  named: Set<string | undefined>,
  isEnough: IsEnough,
  deadline: number,
) {
  let kept = all;
  function settleFor(fewer: Item[]) {
    const isSpare = isEnough(fewer);
    if (isSpare) kept = fewer;
    return isSpare;
  }
  const drop = (spare: Set<Item>) => settleFor(kept.filter((item) => !spare.has(item)));
  function doWithout(items: Item[]) {
    const spare = new Set(items);
    const emptied = ({ name, isOfBase }: Item) => ({ name, text: "", isOfBase });
    return drop(spare) || settleFor(kept.map((item) => (spare.has(item) ? emptied(item) : item)));
  }
  // Files of one name tend to have one job, so halving finds them together.
  const baseName = ({ name }: Item) => name.slice(name.lastIndexOf("/") + 1);
  const sorted = all.toSorted((a, b) => baseName(a).localeCompare(baseName(b)));
  const groups = [false, true].map((isNamed) =>
    sorted.filter(({ name }) => named.has(name) === isNamed),
  );
  byHalves(groups, doWithout, deadline);
  // What named an emptied file may have gone since.
  byHalves([kept.filter(({ text }) => text === "")], (items) => drop(new Set(items)), deadline);
  return kept;
}

function withoutSpareValues(all: Item[], shown: string, isEnough: IsEnough, deadline: number) {
  const mask = masker(
    shown,
    all.map(({ name }) => name),
  );
  const needed = new Set<string>();
  let kept = all;
  for (const grain of GRAINS) {
    const masked = (isMasked: (piece: string) => boolean) =>
      kept.map(({ text, old, ...rest }) => ({
        ...rest,
        text: mask(text, grain, isMasked),
        old: old && mask(old, grain, isMasked),
      }));
    const pieces = new Set<string>();
    masked((piece) => {
      pieces.add(piece);
      return false;
    });
    function doWithout(some: string[]) {
      const spare = new Set(some);
      const fewer = masked((piece) => spare.has(piece));
      const isSpare = isEnough(fewer);
      if (isSpare) kept = fewer;
      else if (some.length === 1) needed.add(some[0]);
      return isSpare;
    }
    const untried = [...pieces].filter((piece) => !needed.has(piece)).sort();
    if (!byHalves([untried], doWithout, deadline)) throw new Error(TOO_SLOW);
  }
  return kept;
}
