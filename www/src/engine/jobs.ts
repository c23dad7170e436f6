// What the page asks of the module. This runs in the worker.
import * as netvet from "netvet";
import { getsNoBlock } from "../../../pkg/map/capacity.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { essentials, filesNamed } from "./essentials.js";
import { excluded, toSources, type Unused } from "./sources.js";

/** Receiving a longer list would hold up the page's thread. The findings cover every node. */
const MOST_LISTED = 5000;

export type Check = netvet.DescribeResult & {
  /** Some nodes or addresses were left out. */
  shortened: boolean;
  /** The files that the result speaks of. */
  named: Set<string | undefined>;
  unused: Unused;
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
    return { ...result, shortened, named: filesNamed(result), unused };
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
    const others = beside && toSources({ ...beside, reserved: undefined, update: false }).sources;
    const plan = netvet.suggest({ ...args, ...others });
    const options = { reserved: args.avoid };
    const { clusters } = netvet.describe({ name: plan.fileName, input: plan.config, options });
    return { ...plan, clusters };
  },

  essentials,
  excluded,
  paths: netvet.paths,
  rules: () => netvet.rules(),

  /** Input that names no version is judged by the newest. */
  newestVersion: () => netvet.validate("").kubernetesVersion,
};

export type Jobs = typeof jobs;
export type Request = { job: keyof Jobs; args: unknown[] };
export type Reply = { result: unknown } | { error: string };
/** The name of a lock that the worker holds for as long as it lives. */
export type Greeting = { lock: string };
