// kOps asks the cloud for the ranges that are left out, so these clusters write theirs.
import { address, around, offset, size, spellAddress, spellRange } from "./addresses.mjs";
import { NOISE, someAddress, someRange } from "./installers.mjs";

const ipv4 = (a, b, length) => ({ family: 4, bits: BigInt(a * 2 ** 24 + b * 2 ** 16), length });
const NETWORK = ipv4(172, 20, 16);
const OUTER = ipv4(100, 64, 10);
const SERVICES = ipv4(100, 64, 13);
const LANDMARKS = [NETWORK, OUTER, SERVICES, ipv4(100, 96, 11), ipv4(10, 1, 16), ipv4(11, 0, 16)];

/** A range or an address that starts in this range. */
const somewhereIn = (random, range) => offset(range, random.int(0, Number(size(range)) - 1));

/** The usual range, or now and then one in or around another of the cluster's. */
function nearly(random, usual) {
  const other = random.pick(LANDMARKS);
  const moved = around(somewhereIn(random, other), other.length + random.int(-2, 4));
  return spellRange(random, random.mostly(usual, [moved], 0.07), NOISE / 2);
}

function subnet(random, index, cloud) {
  const ipv6 = () => spellRange(random, around(address(random, 6), 64), NOISE);
  const route = () => ({
    cidr: nearly(random, ipv4(10, random.int(7, 9), 16)),
    target: random.pick(["pcx-1", "tgw-1"]),
  });
  const type = random.mostly("Private", ["DualStack"], 0.03);
  return {
    name: `subnet-${index}`,
    type,
    region: "east",
    zone: cloud === "gce" ? undefined : "us-east-1a",
    cidr: nearly(random, { ...offset(NETWORK, (index + 1) * 8192), length: 19 }),
    ipv6CIDR: random.maybe(cloud === "aws" ? 0.2 : 0.02, () =>
      random.mostly(random.pick([ipv6(), "/64#a"]), [
        "/64",
        "/129#1",
        "/64#A",
        someRange(random, 4),
      ]),
    ),
    additionalRoutes: random.maybe(type === "Private" ? 0.1 : 0, () => random.list(1, 2, route)),
  };
}

function dns(random) {
  const localIP = random.mostly("169.254.20.10", [someAddress(random, 4)], 0.3);
  const server = random.mostly(offset(SERVICES, 10), [offset(SERVICES, 0), address(random)], 0.2);
  return random.pick([
    {
      kubeDNS: {
        serverIP: spellAddress(random, server, NOISE),
        upstreamNameservers: random.maybe(0.3, () => [someAddress(random)]),
        stubDomains: random.maybe(0.2, () => ({ "corp.example": [someAddress(random)] })),
      },
    },
    {
      kubeDNS: { serverIP: "100.64.0.10", nodeLocalDNS: { enabled: random.chance(0.8), localIP } },
      kubelet: random.maybe(0.6, () => ({ clusterDNS: random.pick([localIP, "100.64.0.10"]) })),
    },
  ]);
}

export function anyKopsCluster(random) {
  const cloud = random.mostly("aws", ["gce", "azure", "digitalocean", "openstack"], 0.3);
  const isIpv6 = cloud === "aws" && random.chance(0.15);
  const ofAws = cloud === "aws" ? [{ amazonvpc: {} }, { cilium: { ipam: "eni" } }] : [];
  const sources = () => random.list(1, 2, () => random.mostly(someRange(random), ["pl-1"]));
  const spec = {
    cloudProvider: cloud,
    kubernetesVersion: "1.34.1",
    topology: { dns: { type: "None" } },
    api: { loadBalancer: { type: "Public", class: cloud === "aws" ? "Network" : undefined } },
    etcdClusters: ["main", "events"].map((name) => ({
      name,
      etcdMembers: [{ name: "a", instanceGroup: "a" }],
    })),
    networking: random.pick([{ calico: {} }, { cilium: {} }, { kubenet: {} }, ...ofAws]),
    networkCIDR: random.maybe(cloud === "gce" ? 0.1 : 1, () => nearly(random, NETWORK)),
    additionalNetworkCIDRs: random.maybe(0.12, () => [nearly(random, ipv4(10, 1, 16))]),
    nonMasqueradeCIDR: isIpv6
      ? random.mostly("::/0", ["fd00::/8", "0::/0"])
      : nearly(random, OUTER),
    podCIDR: random.maybe(isIpv6 ? 0.05 : 1, () => nearly(random, ipv4(100, 96, 11))),
    serviceClusterIPRange: isIpv6 ? "fd00:5e4f:ce::/108" : nearly(random, SERVICES),
    subnets: random.list(1, 2, (index) => subnet(random, index, cloud)),
    kubeControllerManager: random.maybe(0.15, () => ({
      clusterCIDR: nearly(random, ipv4(100, 96, 11)),
    })),
    [random.pick(["sshAccess", "kubernetesApiAccess", "nodePortAccess"])]: random.maybe(
      0.3,
      sources,
    ),
    kubeProxy: random.maybe(0.15, () => ({
      proxyMode: "ipvs",
      ipvsExcludeCidrs: [someRange(random)],
    })),
    ...random.maybe(0.4, () => dns(random)),
  };
  const metadata = { name: "demo.example.com" };
  return [{ apiVersion: "kops.k8s.io/v1alpha2", kind: "Cluster", metadata, spec }];
}
