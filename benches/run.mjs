// `npm run bench`: each figure beside its peer.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import yaml from "js-yaml";
import { validate } from "netvet";
import { GZIP_CEILING, gzippedSize } from "../scripts/lib/size.mjs";
import { writeDump } from "./dump.mjs";
import { printLimits } from "./limits.mjs";
import { COMMAND, race, row, runProcess, size } from "./race.mjs";
import { repositories } from "./repository.mjs";
import { terraform } from "./terraform.mjs";

const KUBEADM = `apiVersion: kubeadm.k8s.io/v1beta4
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
  namespace: default
spec:
  clusterNetwork:
    pods:
      cidrBlocks: ["192.168.0.0/16"]
    services:
      cidrBlocks: ["10.128.0.0/12"]
    serviceDomain: cluster.local
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: lab-control-plane
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DockerCluster
    name: lab
`;

const OVERLAPPING_CLUSTER = CLUSTER.replace("192.168.0.0/16", "10.130.0.0/16");

/**
 * A job that fails unless netvet read every object and found just what it should.
 * @param {string} input
 * @param {number} objects
 * @param {string[]} rules
 */
const vetting =
  (input, objects, ...rules) =>
  () => {
    const { summary, findings } = validate(input);
    if (summary.checked !== objects || findings.map(({ rule }) => rule).join() !== rules.join())
      throw new Error(JSON.stringify([summary, findings[0]]));
  };

function smallFiles() {
  for (const { name, text, objects, rules = [], target } of [
    { name: "a kubeadm file", text: KUBEADM, objects: 3, target: 1 },
    { name: "a Cluster file", text: CLUSTER, objects: 1, target: 1 },
    {
      name: "a Cluster with one overlap",
      text: OVERLAPPING_CLUSTER,
      objects: 1,
      rules: ["range-overlap"],
      target: 2,
    },
  ]) {
    const jobs = [vetting(text, objects, ...rules), () => yaml.loadAll(text)];
    row(`${name}, warm`, "js-yaml", race({ rounds: 21, calls: 1000 }, ...jobs), target);
  }
}

/** @param {string} folder */
function dumps(folder) {
  const [small, json, large] = ["small.yaml", "small.json", "large.yaml"].map((name) =>
    join(folder, name),
  );
  writeDump(small, 5000);
  writeDump(json, 5000);
  const [asYaml, asJson] = [small, json].map((path) => readFileSync(path, "utf8"));
  const vetYaml = vetting(asYaml, 5050);
  row(
    `5,000 Nodes, ${size(asYaml.length)} of YAML`,
    "js-yaml",
    race({ rounds: 7 }, vetYaml, () => yaml.load(asYaml)),
    0.25,
  );
  row(
    `the same, ${size(asJson.length)} of JSON`,
    "JSON.parse",
    race({ rounds: 7 }, vetting(asJson, 5050), () => JSON.parse(asJson)),
    2,
  );

  writeDump(large, 50_000);
  row(
    "50,000 Nodes, YAML",
    "5,000",
    race({ rounds: 5 }, vetting(readFileSync(large, "utf8"), 50_050), vetYaml),
    12,
  );
  const printPeak =
    "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
  const peak = Number(runProcess([process.execPath, "--import", printPeak, COMMAND, large])) * 1024;
  row("the command's peak memory on it", "the file", [peak, statSync(large).size], 5, size);
}

/** @param {string} folder */
function wholeProcess(folder) {
  const file = join(folder, "kubeadm.yaml");
  writeFileSync(file, KUBEADM);
  const check = () => runProcess([process.execPath, COMMAND, "check", file]);
  row(
    "`netvet check`, whole process",
    "`node -e 0`",
    race({ rounds: 41 }, check, () => runProcess([process.execPath, "-e", "0"])),
    2,
  );

  // In a network namespace of its own, kubeadm can reach nothing.
  const kubeadm = [
    "unshare",
    "-rn",
    process.env.KUBEADM ?? "kubeadm",
    "config",
    "validate",
    "--config",
    file,
  ];
  if (spawnSync(kubeadm[0], kubeadm.slice(1)).status === 0) {
    row(
      "the same",
      "`kubeadm config validate`",
      race({ rounds: 21 }, check, () => runProcess(kubeadm)),
      null,
    );
  } else {
    console.log(
      "| the same | | kubeadm: not measured; put it on the PATH, or its path in KUBEADM | | |",
    );
  }
}

const folder = mkdtempSync(join(tmpdir(), "netvet-bench-"));
try {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}\n`);
  console.log("| work | netvet | peer | ratio | target |\n| --- | --- | --- | --- | --- |");
  const gzipped = gzippedSize("pkg/wasm/netvet_bg.wasm");
  row("the module, gzipped", "the ceiling", [gzipped, GZIP_CEILING], 1, size);
  wholeProcess(folder);
  smallFiles();
  repositories(folder);
  if (spawnSync(process.execPath, ["benches/playground.mjs"], { stdio: "inherit" }).status !== 0) {
    throw new Error("the playground could not be measured");
  }
  terraform(folder);
  dumps(folder);
  printLimits(folder);
} finally {
  rmSync(folder, { recursive: true });
}

if (!process.argv.includes("--no-engines")) {
  console.log();
  process.exitCode =
    spawnSync(process.execPath, ["benches/engines.mjs"], { stdio: "inherit" }).status ?? 1;
}
