// Generated repositories: a Talos cluster with Flux and 1,000 files, and one base under many overlays.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { validate } from "netvet";
import { againstParsing, writeFiles } from "./folders.mjs";
import { NATIVE, race, row, runProcess, UNDER_NODE } from "./race.mjs";

const FILES = 1000;
const FILES_PER_APP = 5;

const TALOS = `clusterName: bench
endpoint: https://172.20.0.10:6443
clusterPodNets: [10.42.0.0/16]
clusterSvcNets: [10.43.0.0/16]
nodes:
  - { hostname: one, ipAddress: 172.20.0.11, controlPlane: true, installDisk: /dev/sda }
`;

const SETTINGS = `apiVersion: v1
kind: ConfigMap
metadata: { name: settings, namespace: flux-system }
data: { DOMAIN: example.com, LAN: 172.21.0 }
`;

/** @param {string} addresses */
const pool = (addresses) => `apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: { name: lan, namespace: metallb-system }
spec: { addresses: [${addresses}] }
`;

/** @param {string[]} resources */
const kustomization = (...resources) => `apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
${resources.map((resource) => `  - ${resource}\n`).join("")}`;

/**
 * @param {string} name
 * @param {string} path
 */
const flux = (name, path) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${name}
  namespace: flux-system
spec:
  interval: 1h
  path: ./${path}
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
  postBuild:
    substituteFrom:
      - kind: ConfigMap
        name: settings
`;

/**
 * @param {string} name
 * @param {number} index
 */
const service = (name, index) => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
  annotations:
    metallb.io/loadBalancerIPs: \${LAN}.${index + 1}
spec:
  type: LoadBalancer
  selector:
    app: ${name}
  ports:
    - name: http
      port: 80
      targetPort: 8080
`;

/** @param {string} name */
const release = (name) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: ${name}
spec:
  interval: 1h
  chart:
    spec:
      chart: ${name}
      version: 1.2.3
      sourceRef:
        kind: HelmRepository
        name: charts
  values:
    image:
      repository: registry.example.com/${name}
      tag: 4.5.6
    env:
      TZ: UTC
      PUBLIC_URL: https://${name}.\${DOMAIN}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities:
        drop: [ALL]
    resources:
      requests:
        cpu: 10m
        memory: 128Mi
      limits:
        memory: 512Mi
    ingress:
      hosts:
        - host: ${name}.\${DOMAIN}
          paths:
            - path: /
              pathType: Prefix
    persistence:
      config:
        existingClaim: ${name}
`;

/** Path to text. */
function fluxRepository() {
  const names = Array.from({ length: FILES / FILES_PER_APP - 1 }, (_, index) => `app${index}`);
  const apps = names.flatMap((name, index) => [
    [`apps/${name}/kustomization.yaml`, kustomization("ks.yaml")],
    [`apps/${name}/ks.yaml`, flux(name, `apps/${name}/app`)],
    [`apps/${name}/app/kustomization.yaml`, kustomization("release.yaml", "service.yaml")],
    [`apps/${name}/app/release.yaml`, release(name)],
    [`apps/${name}/app/service.yaml`, service(name, index)],
  ]);
  return [
    ["talos/talconfig.yaml", TALOS],
    ["clusters/bench/apps.yaml", flux("apps", "apps")],
    ["clusters/bench/settings.yaml", SETTINGS],
    ["apps/kustomization.yaml", kustomization("pool.yaml", ...names)],
    ["apps/pool.yaml", pool("172.21.0.0/24")],
    ...apps,
  ];
}

/** @param {string} folder */
export const writeRepository = (folder) => writeFiles(folder, fluxRepository());

/**
 * A job that fails unless every overlay is a cluster of its own.
 * @param {number} count
 */
function vettingOverlays(count) {
  const overlays = Array.from({ length: count }, (_, index) => [
    [`site${index}/kustomization.yaml`, `${kustomization("../base")}patches: [{path: pool.yaml}]`],
    [`site${index}/pool.yaml`, pool(`172.${16 + (index >> 8)}.${index & 255}.0/24`)],
  ]);
  const files = [
    ["base/kustomization.yaml", kustomization("pool.yaml", "release.yaml")],
    ["base/pool.yaml", pool("172.31.0.0/24")],
    ["base/release.yaml", release("web")],
    ...overlays.flat(),
  ].map(([name, input]) => ({ name, input }));
  return () => {
    const { clusters } = validate({ files });
    if (clusters.length !== count) throw new Error(`${clusters.length} clusters of ${count}`);
  };
}

/** @param {string} scratch */
export function repositories(scratch) {
  const { clusters, findings } = validate({
    files: fluxRepository().map(([name, input]) => ({ name, input })),
  });
  if (clusters.length !== 1 || clusters[0].files < FILES / FILES_PER_APP || findings.length > 0) {
    throw new Error(JSON.stringify([clusters, findings[0]]));
  }
  const folder = join(scratch, "repository");
  writeRepository(folder);
  againstParsing("native, a Flux repository of 1,000 files", [NATIVE], folder, 0.25);
  againstParsing("under Node, the same", UNDER_NODE, folder, 3.2);
  againstBase(folder);
  row(
    "1,000 overlays",
    "100",
    race({ rounds: 9 }, vettingOverlays(1000), vettingOverlays(100)),
    12,
  );
}

/** @param {string} folder */
function againstBase(folder) {
  const who = ["-c", "user.name=netvet", "-c", "user.email=netvet@example.com"];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "Base"],
    ["gc", "-q"],
  ]) {
    execFileSync("git", [...who, ...args], { cwd: folder });
  }
  const compare = () => runProcess([NATIVE, "--base", "HEAD", folder]);
  const check = () => runProcess([NATIVE, folder]);
  row("native, the same with `--base`", "without", race({ rounds: 15 }, compare, check), 2.5);
}
