// Objects and requests for the admission tests and the benchmark.
import { readFileSync } from "node:fs";
import yaml from "js-yaml";
import { fromRoot } from "./programs.mjs";

const read = (path) => readFileSync(fromRoot(path), "utf8");
export const readYaml = (path) => yaml.load(read(path));
export const readAllYaml = (path) => yaml.loadAll(read(path));

/** The kinds that kube-mgmt is told to replicate. */
export const replicated = () =>
  [...read("engines/opa/kube-mgmt.args").matchAll(/^--replicate.*=(.+)\/(.+)$/gm)].map(
    ([, apiVersion, resource]) => ({ apiVersion, resource }),
  );

/** The example settings: the office is 10.20.0.0/16, and the cluster's services 10.96.0.0/12. */
export const SETTINGS = readYaml("engines/opa/settings.yaml").netvet.settings;

export const LIVE = { version: 1, live: true };

export const pool = (name, ...addresses) => ({
  apiVersion: "metallb.io/v1beta1",
  kind: "IPAddressPool",
  metadata: { name, namespace: "default" },
  spec: { addresses },
});

export const serviceCidr = (name, ...cidrs) => ({
  apiVersion: "networking.k8s.io/v1",
  kind: "ServiceCIDR",
  metadata: { name },
  spec: { cidrs },
});

export const service = (clusterIP) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: "web", namespace: "default" },
  spec: { clusterIP, ports: [{ port: 80 }] },
});

export function cluster(pods, services = ["10.128.0.0/12"]) {
  return {
    apiVersion: "cluster.x-k8s.io/v1beta2",
    kind: "Cluster",
    metadata: { name: "demo", namespace: "default" },
    spec: {
      clusterNetwork: { pods: { cidrBlocks: pods }, services: { cidrBlocks: services } },
      controlPlaneEndpoint: { host: "192.0.2.10", port: 6443 },
    },
  };
}

/** An AdmissionRequest with the fields that the API server sends. */
export function admissionRequest(object, oldObject = null) {
  const [version, group = ""] = object.apiVersion.split("/").reverse();
  const kind = { group, version, kind: object.kind };
  const resource = { group, version, resource: `${object.kind.toLowerCase()}s` };
  return {
    uid: "0b6c7a52-3f1e-4d58-9a07-5c2e8d41f6b3",
    kind,
    resource,
    requestKind: kind,
    requestResource: resource,
    name: object.metadata?.name,
    namespace: object.metadata?.namespace,
    operation: oldObject ? "UPDATE" : "CREATE",
    userInfo: { username: "admin", groups: ["system:masters", "system:authenticated"] },
    object,
    oldObject,
    dryRun: false,
    options: { apiVersion: "meta.k8s.io/v1", kind: oldObject ? "UpdateOptions" : "CreateOptions" },
  };
}

/** The call of `admit` that an engine makes for a request under some settings. */
export function admitCall({ request, settings: { version, live, context, ...options } }) {
  return { op: "admit", args: { request, context, options } };
}
