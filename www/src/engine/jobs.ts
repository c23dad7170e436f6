// What the page asks of the module. This runs in the worker.
import * as netvet from "netvet";
import { getsNoBlock } from "../../../pkg/map/capacity.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { confirmed, settingsFile } from "./confirming.js";
import { essentials, filesNamed } from "./essentials.js";
import { routesLeftOut, settings, toSources, type Unused } from "./sources.js";

/** Receiving a longer list would hold up the page's thread. The findings cover every node. */
const MOST_LISTED = 5000;

/** Where people choose an address by hand. */
const PICKED_FROM: netvet.Usage[] = [
  "network",
  "subnet",
  "node-network",
  "load-balancer-pool",
  "reserved",
];

export type Check = netvet.DescribeResult & {
  /** Some nodes or addresses were left out. */
  shortened: boolean;
  /** The files that the result speaks of. */
  named: Set<string | undefined>;
  unused: Unused;
  /** An update was asked for, and each file is the same as its live version. */
  isUnchanged: boolean;
  /** What gives the command the same verdict, once the user has confirmed a guess. */
  settingsFile?: string;
};
export type Search = {
  entries: netvet.InventoryEntry[];
  next?: { within: string; free: string[]; outOfSight: string[] };
};
export type Plan = netvet.SuggestResult & { clusters: netvet.DescribedCluster[] };

/** Cuts long lists, and spares what is at fault. Returns whether it cut any. */
function shorten(cluster: netvet.DescribedCluster) {
  const { addresses, forecast } = cluster;
  const faultyFirst = addresses.toSorted((a, b) => Number(!a.faults) - Number(!b.faults));
  cluster.addresses = faultyFirst.slice(0, MOST_LISTED);
  cluster.forecast = forecast?.filter((node, index) => index < MOST_LISTED || getsNoBlock(node));
  return addresses.length > MOST_LISTED || cluster.forecast?.length !== forecast?.length;
}

export const jobs = {
  check(snapshot: Snapshot): Check {
    const { sources, unused } = toSources(snapshot);
    const result = netvet.describe(sources);
    const shortened = result.clusters.map(shorten).includes(true);
    const { update, files, base, confirmed = {} } = snapshot;
    const isUnchanged = Boolean(update) && !base && files.every(({ text, old }) => text === old);
    const check = { ...result, shortened, named: filesNamed(result), unused, isUnchanged };
    if (Object.keys(confirmed).length === 0) return check;
    return { ...check, settingsFile: settingsFile(snapshot, sources.options ?? {}) };
  },

  /** The next free address is in the range that was asked for, or the narrowest around an address. */
  search(snapshot: Snapshot, find: string): Search {
    const { sources } = toSources(snapshot);
    const { entries } = netvet.inventory({ ...sources, find });
    const within = /[/-]/.test(find)
      ? find
      : entries.findLast(({ kind }) => PICKED_FROM.includes(kind))?.value;
    if (!within) return { entries };
    const { free, outOfSight } = netvet.free({ ...sources, within });
    return { entries, next: { within, free, outOfSight } };
  },

  fates(snapshot: Snapshot) {
    const { sources } = toSources(snapshot);
    const leftOut = snapshot.passedOver?.map(({ name, why, matters }) => {
      return { file: name, reason: why, mayHideFaults: matters };
    });
    return netvet.files({ ...sources, options: { ...sources.options, leftOut } }).files;
  },

  /** Gives only the files that the safe fixes change. */
  fixAll(snapshot: Snapshot) {
    const { files, applied, unfinished } = netvet.fix(toSources(snapshot).sources);
    const before = new Map<string | undefined, string>(
      snapshot.files.map(({ name, text }) => [name, text]),
    );
    const changed = files.filter(({ name, text }) => text !== before.get(name));
    return { changed, applied: applied.length, unfinished };
  },

  /** `beside`: work whose ranges are to be avoided too. */
  plan(args: netvet.SuggestArgs, beside?: Snapshot): Plan {
    const others =
      beside &&
      toSources({ ...beside, reserved: undefined, update: false, base: undefined }).sources;
    const plan = netvet.suggest({ ...args, ...others });
    const options = { reserved: args.avoid };
    const { clusters } = netvet.describe({ name: plan.fileName, input: plan.config, options });
    return { ...plan, clusters };
  },

  confirmed,
  essentials,
  routesLeftOut,
  settings,
  paths: netvet.paths,
  rules: () => netvet.rules(),

  /** A release that netvet does not know yet is judged by the newest that it does. */
  newestVersion: () =>
    netvet.validate({ input: "", options: { kubernetesVersion: "1.99" } }).kubernetesVersion,
};

export type Jobs = typeof jobs;
export type Request = { job: keyof Jobs; args: unknown[] };
export type Reply = { result: unknown } | { error: string };
/** The name of a lock that the worker holds for as long as it lives. */
export type Greeting = { lock: string };
