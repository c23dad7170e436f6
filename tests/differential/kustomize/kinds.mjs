// The objects of an overlay tree. Values are often faulty and seldom equal, so a finding tells
// which layer's value was read.

const network = (random) => `10.${random.pick([8, 8, 96, 244])}.${random.int(0, 3)}`;

export function address(random) {
  const faulty = [
    `${network(random)}.${random.int(256, 999)}`,
    `${network(random)}.0${random.int(1, 99)}`,
  ];
  return random.mostly(`${network(random)}.${random.int(1, 40)}`, faulty, 0.4);
}

export function range(random) {
  const faulty = [
    `${network(random)}.0/${random.int(33, 99)}`,
    `${network(random)}.${random.int(1, 99)}/24`,
  ];
  const sound = random.mostly(
    `${network(random)}.0/${random.int(24, 28)}`,
    [`10.${random.pick([8, 96, 244])}.0.0/16`],
    0.3,
  );
  return random.mostly(sound, faulty, 0.4);
}

const port = (random) => ({
  port: random.pick([53, 80, 443]),
  nodePort: random.maybe(0.3, () => random.int(30000, 30002)),
});
const alias = (random) => ({ ip: address(random), hostnames: ["db"] });
const block = (random) => ({ cidr: range(random) });
const peer = (random) => ({
  ipBlock: { cidr: range(random), except: random.maybe(0.4, () => [range(random)]) },
});
const nodeAddress = (random) => ({
  type: random.pick(["InternalIP", "ExternalIP"]),
  address: address(random),
});
const flag = (random) => `--cluster-cidr=${range(random)}`;
const some = (random, make) => random.list(1, 2, () => make(random));
const podSpec = (spec) => ({ spec: { template: { spec } } });

const POD = "spec.template.spec";

/**
 * `body` makes all but the metadata. `scalars` and `lists` name paths in it, each with a maker of
 * one value or item. `mergeKeys` names the lists that a strategic merge matches item by item.
 */
export const KINDS = [
  {
    apiVersion: "metallb.io/v1beta1",
    kind: "IPAddressPool",
    body: (random) => ({ spec: { addresses: some(random, range), autoAssign: true } }),
    scalars: { "spec.addresses.0": range },
    lists: { "spec.addresses": range },
  },
  {
    apiVersion: "cilium.io/v2alpha1",
    kind: "CiliumLoadBalancerIPPool",
    body: (random) => ({ spec: { blocks: some(random, block) } }),
    scalars: { "spec.blocks.0.cidr": range, "spec.blocks.*.cidr": range },
    lists: { "spec.blocks": block },
  },
  {
    apiVersion: "crd.projectcalico.org/v1",
    kind: "IPPool",
    body: (random) => ({ spec: { cidr: range(random), blockSize: random.pick([26, 26, 19, 33]) } }),
    scalars: { "spec.cidr": range },
  },
  {
    apiVersion: "v1",
    kind: "Service",
    names: ["kube-dns"],
    body: (random) => ({
      spec: {
        type: random.mostly("LoadBalancer", ["ClusterIP"], 0.2),
        clusterIP: address(random),
        loadBalancerIP: random.maybe(0.5, () => address(random)),
        externalIPs: some(random, address),
        ports: some(random, port),
      },
    }),
    scalars: { "spec.clusterIP": address, "spec.externalIPs.0": address },
    lists: { "spec.externalIPs": address },
    mergeKeys: { ports: "port" },
  },
  {
    apiVersion: "v1",
    kind: "Node",
    isClusterScoped: true,
    body: (random) => ({
      spec: { podCIDRs: [range(random)] },
      status: { addresses: some(random, nodeAddress) },
    }),
    scalars: {
      "status.addresses.0.address": address,
      "status.addresses.[type=IP].address": address,
    },
    lists: { "status.addresses": nodeAddress, "spec.podCIDRs": range },
    mergeKeys: { addresses: "type" },
  },
  {
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    body: (random) => ({ spec: { podSelector: {}, ingress: [{ from: some(random, peer) }] } }),
    scalars: {
      "spec.ingress.0.from.0.ipBlock.cidr": range,
      "spec.ingress.*.from.*.ipBlock.cidr": range,
    },
    lists: { "spec.ingress.0.from": peer },
  },
  {
    apiVersion: "apps/v1",
    kind: "Deployment",
    body: (random) =>
      podSpec({
        containers: [{ name: "app", image: "app" }],
        hostAliases: some(random, alias),
        dnsConfig: { nameservers: some(random, address) },
      }),
    scalars: { [`${POD}.hostAliases.0.ip`]: address, [`${POD}.dnsConfig.nameservers.0`]: address },
    lists: { [`${POD}.hostAliases`]: alias, [`${POD}.dnsConfig.nameservers`]: address },
    mergeKeys: { containers: "name", hostAliases: "ip" },
  },
  {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    body: (random) =>
      podSpec({
        containers: [
          { name: "proxy", image: "kube-proxy", command: ["kube-proxy", flag(random)] },
          {
            name: "calico-node",
            image: "calico/node",
            env: [
              { name: "CALICO_IPV4POOL_CIDR", value: range(random) },
              { name: "IP", value: "autodetect" },
            ],
          },
        ],
      }),
    scalars: {
      [`${POD}.containers.[name=calico-node].env.[name=CALICO_IPV4POOL_CIDR].value`]: range,
      [`${POD}.containers.[name=proxy].command.1`]: flag,
    },
    mergeKeys: { containers: "name", env: "name" },
  },
  {
    apiVersion: "v1",
    kind: "PersistentVolume",
    isClusterScoped: true,
    body: (random) => {
      const zone = {
        key: "topology.kubernetes.io/zone",
        operator: "In",
        values: [random.pick(["a", "b"])],
      };
      return {
        spec: { nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [zone] }] } } },
      };
    },
  },
];

/** A tree has one at most, in its first base, so that all of an overlay is one cluster. */
export const CLUSTER = {
  apiVersion: "cluster.x-k8s.io/v1beta1",
  kind: "Cluster",
  body: (random) => ({
    spec: {
      clusterNetwork: {
        pods: { cidrBlocks: [random.mostly("10.244.0.0/16", [range(random)], 0.3)] },
        services: { cidrBlocks: [random.mostly("10.96.0.0/16", [range(random)], 0.3)] },
      },
    },
  }),
  scalars: { "spec.clusterNetwork.pods.cidrBlocks.0": range },
  lists: { "spec.clusterNetwork.services.cidrBlocks": range },
};

const configMap = (name, data, scalars) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  name,
  body: (random) => ({ data: data(random) }),
  scalars,
});

/** What replacements copy from. */
export const SETTINGS = configMap(
  "settings",
  (random) => ({
    range: range(random),
    address: address(random),
    both: `${range(random)},${range(random)}`,
  }),
  { "data.range": range },
);

export const CONFIG_MAPS = [
  configMap(
    "cilium-config",
    (random) => ({
      ipam: "cluster-pool",
      "cluster-pool-ipv4-cidr": range(random),
      "cluster-pool-ipv4-mask-size": String(random.pick([24, 24, 12, 28])),
      "ipv4-native-routing-cidr": range(random),
    }),
    { "data.cluster-pool-ipv4-cidr": range },
  ),
  configMap(
    "kube-flannel-cfg",
    (random) => ({
      "net-conf.json": `${JSON.stringify({ Network: range(random), Backend: { Type: "vxlan" } }, null, 2)}\n`,
    }),
    { "data.net-conf\\.json.Network": range },
  ),
  configMap(
    "metallb",
    (random) => ({ config: `address-pools:\n- name: lan\n  addresses:\n  - ${range(random)}\n` }),
    { "data.config.address-pools.0.addresses.0": range },
  ),
];
