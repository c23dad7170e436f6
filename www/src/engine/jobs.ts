// What the page asks of the module. This runs in the worker.
import * as netvet from "netvet";

/** Receiving a longer list would hold up the page's thread. The findings cover every node. */
const MOST_LISTED = 5000;

/** `shortened`: some nodes or addresses were left out. */
export type Check = netvet.DescribeResult & { nodes: netvet.AllocatedNode[]; shortened: boolean };
export type Plan = netvet.SuggestResult & { clusters: netvet.DescribedCluster[] };

export const jobs = {
  check(sources: netvet.Sources): Check {
    const { report, clusters } = netvet.describe(sources);
    const { nodes } = netvet.allocate(sources);
    const lists = [nodes, ...clusters.map(({ addresses }) => addresses)];
    const shortened = lists.some((list) => list.length > MOST_LISTED);
    // Faulty addresses go first, so that the cut spares them.
    for (const { addresses } of clusters)
      addresses.sort((a, b) => b.conflicts.length - a.conflicts.length);
    for (const list of lists) list.splice(MOST_LISTED);
    return { report, clusters, nodes, shortened };
  },

  plan(args: netvet.SuggestArgs): Plan {
    const plan = netvet.suggest(args);
    const { clusters } = netvet.describe({
      input: plan.kubeadm,
      options: { reserved: args.avoid },
    });
    return { ...plan, clusters };
  },

  worthOpening: (found: string[]) => netvet.paths({ found }).open,

  rules: () => netvet.rules(),

  /** Input that names no version is judged by the newest. */
  newestVersion: () => netvet.validate("").kubernetesVersion,
};

export type Jobs = typeof jobs;
export type Request = { job: keyof Jobs; args: unknown[] };
export type Reply = { result: unknown } | { error: string };
/** The name of a lock that the worker holds for as long as it lives. */
export type Greeting = { lock: string };
