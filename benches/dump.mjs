// A healthy `kubectl get clustercidrs,nodes` dump: 50 pools and any number of dual-stack Nodes of about 5 KB each.
import { createHash } from "node:crypto";
import { closeSync, openSync, writeSync } from "node:fs";
import yaml from "js-yaml";

export const POOLS = 50;
const TIME = "2025-03-04T09:12:45Z";
/** @type {import("js-yaml").DumpOptions} */
const YAML_STYLE = { noArrayIndent: true, noRefs: true, lineWidth: -1, quotingType: '"' };
const IMAGES = [
  "cilium/agent",
  "metrics/collector",
  "ingress/controller",
  "shop/checkout",
  "shop/catalogue",
  "cache/server",
  "kube/proxy",
  "dns/server",
  "storage/registrar",
  "metrics/exporter",
  "kube/pause",
];
const CONDITIONS = ["NetworkUnavailable", "MemoryPressure", "DiskPressure", "PIDPressure", "Ready"];

/** @param {string} text */
const digest = (text) => createHash("sha256").update(text).digest("hex");

/** @param {number} pool */
export function clusterCidr(pool) {
  const expression = { key: "example.com/pool", operator: "In", values: [`pool-${pool}`] };
  return {
    apiVersion: "networking.x-k8s.io/v1",
    kind: "ClusterCIDR",
    metadata: { creationTimestamp: TIME, name: `pool-${pool}` },
    spec: {
      ipv4: `10.${pool * 4}.0.0/14`,
      ipv6: `fd00:10:${(pool + 1).toString(16)}::/104`,
      nodeSelector: { nodeSelectorTerms: [{ matchExpressions: [expression] }] },
      perNodeHostBits: 8,
    },
  };
}

/** @param {number} index */
export function node(index) {
  const [slot, pool, name] = [Math.floor(index / POOLS), index % POOLS, `node-${index}`];
  const [high, low] = [slot >> 8, slot & 255];
  const tail =
    high > 0 ? `${high}:${(low << 8).toString(16)}` : low > 0 ? (low << 8).toString(16) : "";
  const podCIDRs = [
    `10.${pool * 4 + high}.${low}.0/24`,
    `fd00:10:${(pool + 1).toString(16)}::${tail}/120`,
  ];
  const resources = () => ({
    cpu: "8",
    "ephemeral-storage": "101430960Ki",
    "hugepages-1Gi": "0",
    "hugepages-2Mi": "0",
    memory: "32861836Ki",
    pods: "110",
  });
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: {
      annotations: {
        "csi.volume.kubernetes.io/nodeid": JSON.stringify({ "disk.csi.example.com": name }),
        "kubeadm.alpha.kubernetes.io/cri-socket": "unix:///var/run/containerd/containerd.sock",
        "node.alpha.kubernetes.io/ttl": "0",
        "volumes.kubernetes.io/controller-managed-attach-detach": "true",
      },
      creationTimestamp: TIME,
      labels: {
        "beta.kubernetes.io/arch": "amd64",
        "beta.kubernetes.io/os": "linux",
        "example.com/pool": `pool-${pool}`,
        "kubernetes.io/arch": "amd64",
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": "linux",
        "node.kubernetes.io/instance-type": "standard-8",
        "topology.kubernetes.io/region": "north",
        "topology.kubernetes.io/zone": `north-${index % 3}`,
      },
      name,
      resourceVersion: String(48_000_000 + index),
      uid: digest(name).slice(0, 36),
    },
    spec: { podCIDR: podCIDRs[0], podCIDRs, providerID: `example://${digest(name).slice(28)}` },
    status: {
      addresses: [
        { address: `172.16.${Math.floor(index / 240)}.${(index % 240) + 10}`, type: "InternalIP" },
        { address: `fd00:172::1:${index.toString(16)}`, type: "InternalIP" },
        { address: name, type: "Hostname" },
      ],
      allocatable: resources(),
      capacity: resources(),
      conditions: CONDITIONS.map((type) => ({
        lastHeartbeatTime: TIME,
        lastTransitionTime: TIME,
        message: `the kubelet reports on ${type}`,
        reason: `Kubelet${type}Reported`,
        status: type === "Ready" ? "True" : "False",
        type,
      })),
      daemonEndpoints: { kubeletEndpoint: { Port: 10250 } },
      images: IMAGES.map((image) => ({
        names: [
          `registry.example.com/${image}@sha256:${digest(image)}`,
          `registry.example.com/${image}:v1.2.3`,
        ],
        sizeBytes: 105_433_086,
      })),
      nodeInfo: {
        architecture: "amd64",
        bootID: digest(`boot ${name}`).slice(0, 36),
        containerRuntimeVersion: "containerd://1.7.24",
        kernelVersion: "6.8.0-51-generic",
        kubeProxyVersion: "v1.34.3",
        kubeletVersion: "v1.34.3",
        machineID: digest(`machine ${name}`).slice(0, 32),
        operatingSystem: "linux",
        osImage: "Ubuntu 24.04.1 LTS",
        systemUUID: digest(`system ${name}`).slice(0, 36),
      },
    },
  };
}

/**
 * Writes the dump, one object at a time, in kubectl's layout.
 * @param {string} path Ends in `.yaml` or `.json`.
 * @param {number} nodes
 */
export function writeDump(path, nodes) {
  const isJson = path.endsWith(".json");
  const file = openSync(path, "w");
  writeSync(
    file,
    isJson ? '{\n    "apiVersion": "v1",\n    "items": [' : "apiVersion: v1\nitems:\n",
  );
  for (let index = 0; index < POOLS + nodes; index++) {
    const item = index < POOLS ? clusterCidr(index) : node(index - POOLS);
    const text = isJson
      ? `${index > 0 ? "," : ""}\n${JSON.stringify(item, null, 4)}`.replaceAll("\n", "\n        ")
      : `- ${yaml.dump(item, YAML_STYLE).trimEnd().replaceAll("\n", "\n  ")}\n`;
    writeSync(file, text);
  }
  writeSync(file, isJson ? '\n    ],\n    "kind": "List"\n}\n' : "kind: List\n");
  closeSync(file);
}
