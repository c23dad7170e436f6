// The form's fields, and where each one goes in a Cluster API Cluster.
import type { Finding, Location } from "netvet/documents";

export const FIELDS = [
  { name: "pods", label: "Pod range", path: ["spec", "clusterNetwork", "pods"] },
  { name: "services", label: "Service range", path: ["spec", "clusterNetwork", "services"] },
  { name: "host", label: "Endpoint host", path: ["spec", "controlPlaneEndpoint", "host"] },
  { name: "port", label: "Endpoint port", path: ["spec", "controlPlaneEndpoint", "port"] },
] as const;

export type Values = Record<(typeof FIELDS)[number]["name"], string>;

const NAME = "new-cluster";

/** netvet needs this too: it decides the size of each node's share of the pod range. */
const CONTROL_PLANE = {
  apiVersion: "controlplane.cluster.x-k8s.io/v1beta2",
  kind: "KubeadmControlPlane",
  metadata: { name: NAME },
  spec: { version: "v1.34.3" },
};

export const toObjects = (values: Values) => [toCluster(values), CONTROL_PLANE];

function toCluster({ pods, services, host, port }: Values) {
  const blocks = (list: string) => ({ cidrBlocks: list.split(/[\s,;]+/).filter(Boolean) });
  return {
    apiVersion: "cluster.x-k8s.io/v1beta2",
    kind: "Cluster",
    metadata: { name: NAME },
    spec: {
      controlPlaneRef: {
        apiGroup: "controlplane.cluster.x-k8s.io",
        kind: CONTROL_PLANE.kind,
        name: NAME,
      },
      clusterNetwork: { pods: blocks(pods), services: blocks(services) },
      // What is no number goes in as it was typed, for netvet to judge.
      controlPlaneEndpoint: { host, port: /^\s*\d+\s*$/.test(port) ? Number(port) : port },
    },
  };
}

/** The field whose path a place's `segments` start with. */
export function fieldAt({ segments }: Location) {
  return FIELDS.find(({ path }) => path.every((segment, index) => segments[index] === segment));
}

/** Every field that is party to a finding: an overlap can be mended in either. */
export function fieldsOf(finding: Finding) {
  return [finding, ...finding.related].flatMap((place) => fieldAt(place) ?? []);
}

const EXPECTED: Values = {
  pods: "a range, such as 10.244.0.0/16",
  services: "a range, such as 10.96.0.0/12",
  host: "an address or a host name",
  port: "a port from 1 to 65535",
};

/** Some findings speak of the manifest's quotes and lists, which nobody at a form sees. */
export function wordsFor(finding: Finding) {
  const { rule, message, help = "" } = finding;
  const field = fieldAt(finding);
  const isOfSchema = rule === "wrong-type" || rule === "invalid-value";
  if (field && isOfSchema) return `Enter ${EXPECTED[field.name]}.`;
  return `${message}. ${help}`.replaceAll("`", "");
}
