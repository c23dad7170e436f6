// Inputs whose verdicts are beyond doubt, and requests that between them fill every reply field.

const kubeadm = (pods, services, more = "") => `apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
${more}networking:
  podSubnet: ${pods}
  serviceSubnet: ${services}
`;

const node = (name, address) => `apiVersion: v1
kind: Node
metadata: { name: ${name} }
status:
  addresses: [{ type: InternalIP, address: "${address}" }]
`;

export const HEALTHY = kubeadm("10.244.0.0/16", "10.96.0.0/12");
export const OVERLAPPING = kubeadm("10.100.0.0/16", "10.96.0.0/12");
export const MISTYPED = kubeadm("10.244.0.0/33", "10.96.0.0/12");

const POOL = `apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata: { name: general }
spec: { perNodeHostBits: 8, ipv4: 10.20.0.0/16, ipv6: "fd00:20::/112" }
`;

const named = (name) => `clusterName: ${name}\ncontrolPlaneEndpoint: 192.168.0.10:6443\n`;

const TWO_CLUSTERS = {
  files: [
    { name: "dev/kubeadm.yaml", input: kubeadm("10.100.0.0/16", "10.96.0.0/12", named("dev")) },
    { name: "dev/node.yaml", input: node("a", "10.96.0.7"), required: true },
    { name: "prod/kubeadm.yaml", input: kubeadm("10.244.0.0/16", "10.96.0.0/12", named("prod")) },
    { name: "prod/node.yaml", input: node("b", "192.168.0.7") },
  ],
  options: {
    kubernetesVersion: "1.34",
    grouping: "auto",
    reserved: ["172.16.0.0/16", { cidr: "172.17.0.0/16", name: "office" }],
    rules: { "special-range": "off" },
  },
};
const POOLED = { name: "pools.yaml", input: `${POOL}---\n${node("a", "192.168.0.7")}` };
const INVENTORY = {
  name: "inventory.ini",
  input: "[kube_control_plane]\na ip=192.168.0.7\n[etcd]\na\n[kube_node]\na\n",
};

const serviceCidr = (cidr) => ({
  apiVersion: "networking.k8s.io/v1",
  kind: "ServiceCIDR",
  metadata: { name: "more" },
  spec: { cidrs: [cidr] },
});
export const admission = (cidr) => ({ uid: "1", operation: "CREATE", object: serviceCidr(cidr) });

const ADDRESSES = [{ type: "InternalIP", address: "192.168.0.7" }];

/** The arguments to try, by operation. */
export const REQUESTS = {
  validate: [
    { input: MISTYPED },
    { input: [serviceCidr("10.0.0.0/33")] },
    { input: POOL, old: POOL.replace("10.20.", "10.21."), name: "pool.yaml" },
    TWO_CLUSTERS,
  ],
  fix: [{ input: OVERLAPPING, name: "kubeadm.yaml", unsafe: true }, TWO_CLUSTERS],
  describe: [TWO_CLUSTERS, POOLED, INVENTORY],
  allocate: [TWO_CLUSTERS, POOLED],
  suggest: [
    { nodes: 9, podsPerNode: 60, services: 99, families: ["IPv6", "IPv4"], avoid: "10.0.0.0/16" },
  ],
  nodeAddresses: [{ nodeIP: "192.168.0.7", addresses: ADDRESSES }],
  nodeIP: [{ nodeIP: "::", hostname: "a", resolved: ["192.168.0.7", "fd00::7"] }],
  reconcileNode: [
    {
      node: {
        metadata: { name: "a" },
        spec: {
          taints: [{ key: "node.cloudprovider.kubernetes.io/uninitialized", effect: "NoSchedule" }],
        },
      },
      instance: {
        providerID: "example://a",
        instanceType: "small",
        zone: "north-1",
        region: "north",
        addresses: ADDRESSES,
        additionalLabels: { rack: "7" },
        shutdown: false,
        needsRoutes: true,
      },
    },
    { node: { metadata: { name: "a" } }, instance: null },
  ],
  volumeAffinity: [
    { volume: { metadata: { name: "a", labels: { "topology.kubernetes.io/zone": "north-1" } } } },
  ],
  ipwrap: [{ value: "fd00::1" }, { value: ["fd00::1"] }],
  admit: [
    { request: admission("10.244.0.0/20"), context: { input: HEALTHY } },
    {
      request: admission("10.20.0.0/20"),
      options: { reserved: "10.20.0.0/16", rules: { "reserved-overlap": "warning" } },
    },
  ],
  rules: [{}],
  settings: [{ input: "version: 1\nreserved: [10.0.0.0/8]\nexclude: [vendor/]\n" }],
};
