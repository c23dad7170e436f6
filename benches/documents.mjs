// The library on documents: one small file, thousands of times over, and a dump.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import yaml from "js-yaml";
import * as whole from "netvet";
import * as lean from "netvet/documents";
import { writeDump } from "./dump.mjs";
import { race, row, runProcess, size, UNDER_NODE } from "./race.mjs";

export const KUBEADM = `apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint:
  advertiseAddress: 192.168.10.11
  bindPort: 6443
nodeRegistration:
  name: cp-1
  criSocket: unix:///run/containerd/containerd.sock
  kubeletExtraArgs:
    - name: node-ip
      value: 192.168.10.11,fd00:1::11
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
clusterName: lab
controlPlaneEndpoint: api.example.com:6443
networking:
  dnsDomain: cluster.local
  podSubnet: 10.244.0.0/16,fd00:10:244::/56
  serviceSubnet: 10.96.0.0/16,fd00:10:96::/112
apiServer:
  certSANs:
    - api.example.com
    - 192.168.10.10
controllerManager:
  extraArgs:
    - name: node-cidr-mask-size-ipv4
      value: "24"
etcd:
  local:
    dataDir: /var/lib/etcd
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
clusterDNS:
  - 10.96.0.10
`;

const CLUSTER = `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: lab
spec:
  clusterNetwork:
    pods:
      cidrBlocks: ["192.168.0.0/16"]
    services:
      cidrBlocks: ["10.128.0.0/12"]
`;

const OVERLAPPING_CLUSTER = CLUSTER.replace("192.168.0.0/16", "10.130.0.0/16");

/**
 * A job that fails unless netvet read every object and found just what it should.
 * @param {typeof whole} library
 * @param {string} input
 * @param {number} objects
 * @param {string[]} rules
 */
const vetting =
  ({ validate }, input, objects, ...rules) =>
  () => {
    const { summary, findings } = validate(input);
    if (summary.checked !== objects || findings.map(({ rule }) => rule).join() !== rules.join())
      throw new Error(JSON.stringify([summary, findings[0]]));
  };

export function smallFiles() {
  for (const { name, library = lean, text, objects = 1, rules = [], target = null } of [
    { name: "a ten-line Cluster, lean module", text: CLUSTER, target: 3 },
    {
      name: "the same with one overlap",
      text: OVERLAPPING_CLUSTER,
      rules: ["range-overlap"],
      target: 5,
    },
    { name: "a ten-line Cluster, whole module", library: whole, text: CLUSTER },
    { name: "a kubeadm file, whole module", library: whole, text: KUBEADM, objects: 3 },
  ]) {
    const jobs = [vetting(library, text, objects, ...rules), () => yaml.loadAll(text)];
    row(name, "js-yaml", race({ rounds: 21, calls: 1000 }, ...jobs), target);
  }
}

/** @param {string} folder */
export function dumps(folder) {
  const [small, json, large] = ["small.yaml", "small.json", "large.yaml"].map((name) =>
    join(folder, name),
  );
  writeDump(small, 5000);
  writeDump(json, 5000);
  const [asYaml, asJson] = [small, json].map((path) => readFileSync(path, "utf8"));
  const vetYaml = vetting(whole, asYaml, 5050);
  row(
    `5,000 Nodes, ${size(asYaml.length)} of YAML`,
    "js-yaml",
    race({ rounds: 7 }, vetYaml, () => yaml.load(asYaml)),
    0.25,
  );
  row(
    `the same, ${size(asJson.length)} of JSON`,
    "JSON.parse",
    race({ rounds: 7 }, vetting(whole, asJson, 5050), () => JSON.parse(asJson)),
    2,
  );

  writeDump(large, 50_000);
  row(
    "50,000 Nodes, YAML",
    "5,000",
    race({ rounds: 5 }, vetting(whole, readFileSync(large, "utf8"), 50_050), vetYaml),
    12,
  );
  const printPeak =
    "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
  const peak =
    Number(runProcess([process.execPath, "--import", printPeak, UNDER_NODE[1], large])) * 1024;
  row("the command's peak memory on it", "the file", [peak, statSync(large).size], 5, size);
}
