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
import { leadsAmong } from "./leads.js";
import { GRAINS, masker } from "./masking.js";
import { toSources } from "./sources.js";

/** A file that there was no time to rule out is masked like the others. */
const FILES_MS = 35_000;
/** The page gives up on a worker after a minute. */
const ALL_MS = 55_000;
/** In characters of text that take as long to check. */
const COST_OF_A_FILE = 300;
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
  const shown = whole.clusters.filter(({ name }) => name === cluster);
  const named = filesNamed({ ...whole, clusters: shown.length > 0 ? shown : whole.clusters });
  const needed = withoutSpareFiles(all, named, isEnough, start + FILES_MS);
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
  function drop(items: Item[]) {
    const spare = new Set(items);
    return settleFor(kept.filter((item) => !spare.has(item)));
  }
  function emptied(items: Item[]) {
    const spare = new Set(items);
    const blank = ({ name, isOfBase }: Item) => ({ name, text: "", isOfBase });
    return kept.map((item) => (spare.has(item) ? blank(item) : item));
  }
  const leads = leadsAmong(all);
  /** An empty file is left where a path leads to it, since a tool may miss it. */
  function doWithout(items: Item[]) {
    const fewer = emptied(items);
    const written = new Set(fewer.filter(({ text }) => text !== "").map(({ name }) => name));
    const isLeft = ({ name }: Item) =>
      [name, ...leads.namersOf(name)].some((one) => written.has(one));
    return settleFor(fewer.filter(isLeft));
  }
  const search = { deadline, cost: ({ text }: Item) => text.length + COST_OF_A_FILE };
  // By path, so that halving finds a folder's files together.
  const still = (test: (item: Item) => boolean) =>
    kept.filter(test).sort((a, b) => a.name.localeCompare(b.name));

  // A trial costs what is still kept, so the bulk goes first.
  const likely = leads.around(named);
  for (const isLikely of [false, true]) {
    const written = still(({ name, text }) => text !== "" && likely.has(name) === isLikely);
    byHalves(written, doWithout, search);
  }
  byHalves(
    still(({ text }) => text === ""),
    drop,
    search,
  );
  // The guess at what leads where decides nothing: each file that is left is tried by itself.
  for (const item of still(({ text }) => text !== "")) {
    byHalves([item], (items) => drop(items) || settleFor(emptied(items)), search);
  }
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
    if (!byHalves(untried, doWithout, { deadline })) throw new Error(TOO_SLOW);
  }
  return kept;
}
