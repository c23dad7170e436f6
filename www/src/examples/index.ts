// The gallery. Each example is a folder beside this file; the page opens on the first.
import type { Snapshot } from "../workspace/snapshot.js";

const TEXTS = import.meta.glob<string>("./*/**", { query: "?raw", import: "default", eager: true });

function files(folder: string, ...names: string[]) {
  return names.map((name) => ({ name, text: TEXTS[`./${folder}/${name}`] }));
}

/** All of a folder, as if it had been dropped on the page. */
function repository(folder: string, shown: string): Snapshot {
  const prefix = `./${folder}/`;
  const paths = Object.keys(TEXTS).filter((path) => path.startsWith(prefix));
  const names = paths.map((path) => path.slice(prefix.length)).sort();
  return { folder, files: files(folder, ...names), active: names.indexOf(shown) };
}

export type Example = { topic: string; title: string; summary: string; snapshot: Snapshot };

export const EXAMPLES: Example[] = [
  {
    topic: "kubeadm and MetalLB",
    title: "Accepted, then broken",
    summary:
      "Every component takes this file. Pods sit in the service range, and a node in a pool.",
    snapshot: { files: files("overlap", "cluster.yaml") },
  },
  {
    topic: "Flux and Talos",
    title: "A whole repository",
    summary: "Variables lead to a pool that holds a node, and to an address outside that pool.",
    snapshot: repository("flux", "clusters/home/settings.yaml"),
  },
  {
    topic: "Terraform and EKS",
    title: "A subnet that apply will refuse",
    summary: "The plan succeeds. A subnet written by hand lies inside one that is computed.",
    snapshot: repository("terraform", "network.tf"),
  },
  {
    topic: "Cilium cluster mesh",
    title: "Two clusters in one mesh",
    summary: "Each is sound alone. They may share a service range, but not their pods' addresses.",
    snapshot: repository("mesh", "west/kubeadm.yaml"),
  },
  {
    topic: "Cluster API",
    title: "A dual-stack Cluster",
    summary: "The webhook only parses each block. It misses an IPv6 overlap and a bad endpoint.",
    snapshot: { files: files("cluster-api", "cluster.yaml") },
  },
  {
    topic: "kubeadm and Flannel",
    title: "Two valid files that disagree",
    summary: "The pod range was changed, and Flannel's stock manifest was not.",
    snapshot: {
      files: files("flannel", "kube-flannel.yaml", "kubeadm.yaml"),
      reserved: "10.0.0.0/16",
      grouping: "one",
    },
  },
  {
    topic: "ClusterCIDR",
    title: "Pools, and who gets which block",
    summary: "Three pools and six nodes. One pool runs out, and no pool selects one node.",
    snapshot: { files: files("pools", "pools.yaml", "nodes.yaml"), grouping: "one" },
  },
  {
    topic: "Node addresses",
    title: "Node IPs that cannot work",
    summary: "A node IP that the kubelet refuses, and a cloned machine that kept its address.",
    snapshot: { files: files("node-ips", "nodes.yaml") },
  },
  {
    topic: "Cloud provider",
    title: "A stuck node and a stranded volume",
    summary: "The cloud never initialised one node, and a volume needs a zone that has none.",
    snapshot: { files: files("cloud", "cluster-dump.yaml") },
  },
  {
    topic: "Kubespray",
    title: "IPv6 endpoints without brackets",
    summary: "An inventory whose etcd URL is built from a bare IPv6 address, for every host.",
    snapshot: { files: files("kubespray", "group_vars/all.yml", "inventory.ini") },
  },
  {
    topic: "Updates",
    title: "What a live cluster will not take",
    summary: "Old beside new: both are valid, and the step from one to the other is refused.",
    snapshot: {
      files: [{ ...files("update", "pool.yaml")[0], old: TEXTS["./update/pool.old.yaml"] }],
      update: true,
    },
  },
];
