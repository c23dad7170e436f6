// What the page asks of the module. This runs in the worker.
import * as netvet from "netvet";

export type Check = netvet.DescribeResult & { nodes: netvet.AllocatedNode[] };
export type Plan = netvet.SuggestResult & { clusters: netvet.DescribedCluster[] };

export const jobs = {
  check(sources: netvet.Sources): Check {
    return { ...netvet.describe(sources), nodes: netvet.allocate(sources).nodes };
  },

  plan(args: netvet.SuggestArgs): Plan {
    const plan = netvet.suggest(args);
    const { clusters } = netvet.describe({
      input: plan.kubeadm,
      options: { reserved: args.avoid },
    });
    return { ...plan, clusters };
  },

  rules: () => netvet.rules(),

  /** Input that names no version is judged by the newest. */
  newestVersion: () => netvet.validate("").kubernetesVersion,
};

export type Jobs = typeof jobs;
export type Request = { job: keyof Jobs; args: unknown[] };
export type Reply = { result: unknown } | { error: string };
/** The name of a lock that the worker holds for as long as it lives. */
export type Greeting = { lock: string };
