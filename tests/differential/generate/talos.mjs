import { families, hostName } from "./addresses.mjs";
import { someAddress, someHost, someInterface, somePort, someRange } from "./installers.mjs";

const SECRET = "eA==";

const filters = (random) =>
  random.list(
    1,
    2,
    () => random.pick(["", "", "!"]) + random.pick([someRange, someRange, someAddress])(random),
  );

function link(random) {
  const route = () => ({
    network: random.maybe(0.8, () => random.mostly(someRange(random), ["0.0.0.0/0", "::/0"], 0.4)),
    gateway: random.maybe(0.8, () => someAddress(random)),
    source: random.maybe(0.15, () => someAddress(random)),
  });
  return {
    addresses: random.maybe(0.7, () =>
      random.list(0, 2, () => random.pick([someInterface, someInterface, someAddress])(random)),
    ),
    cidr: random.maybe(0.06, () => someInterface(random)),
    dhcp: random.maybe(0.2, () => random.chance(0.5)),
    vip: random.maybe(0.25, () => ({ ip: random.maybe(0.97, () => someAddress(random)) })),
    routes: random.maybe(0.3, () => random.list(1, 2, route)),
  };
}

function device(random, index) {
  return {
    interface: `eth${index}`,
    ...link(random),
    ignore: random.maybe(0.05, () => true),
    bond: random.maybe(index === 1 ? 0.15 : 0, () => ({ mode: "802.3ad", interfaces: ["eth0"] })),
    vlans: random.maybe(0.15, () => [{ vlanId: 7, ...link(random) }]),
  };
}

function endpoint(random) {
  const host = random.chance(0.3) ? hostName(random) : someHost(random);
  const port = random.maybe(0.85, () => `:${somePort(random, 6443)}`) ?? "";
  return random.mostly("https://", ["", "http://", "https:/"], 0.04) + host + port;
}

function cluster(random, isControlPlane) {
  const subnets = () => families(random).map((family) => someRange(random, family));
  return {
    controlPlane: { endpoint: endpoint(random) },
    network: random.maybe(0.5, () => ({
      dnsDomain: random.maybe(0.4, () => hostName(random)),
      [random.mostly("podSubnets", ["podSubnet", "podCIDR"], 0.04)]: subnets(),
      serviceSubnets: random.maybe(0.7, subnets),
    })),
    etcd: random.maybe(isControlPlane ? 0.25 : 0, () => ({
      ca: { crt: SECRET, key: SECRET },
      advertisedSubnets: random.maybe(0.7, () => filters(random)),
      listenSubnets: random.maybe(0.3, () => filters(random)),
      subnet: random.maybe(0.15, () => someRange(random)),
    })),
  };
}

const linkDocument = (random, kind, name) => ({
  kind,
  name,
  addresses: random.list(0, 2, () => ({
    address: random.chance(0.95) ? someInterface(random) : someAddress(random),
  })),
  routes: random.list(0, 1, () => ({
    destination: random.maybe(0.5, () => random.mostly(someRange(random), ["0.0.0.0/0", "::/0"])),
    gateway: random.maybe(0.8, () => someAddress(random)),
    source: random.maybe(0.2, () => someAddress(random)),
  })),
});

const DOCUMENTS = [
  (random) => linkDocument(random, "LinkConfig", "eth7"),
  (random) => linkDocument(random, "DummyLinkConfig", "dummy0"),
  (random) => ({ ...linkDocument(random, "VLANConfig", "eth7.7"), parent: "eth7", vlanID: 7 }),
  (random) => ({ kind: "Layer2VIPConfig", name: someAddress(random), link: "eth7" }),
  (random) => ({ kind: "StaticHostConfig", name: someAddress(random), hostnames: ["nas"] }),
  (random) => ({ kind: "ResolverConfig", nameservers: [{ address: someAddress(random) }] }),
  (random) => ({
    kind: "NetworkRuleConfig",
    name: "api",
    portSelector: { ports: [6443], protocol: "tcp" },
    ingress: [{ subnet: someRange(random), except: random.maybe(0.3, () => someRange(random)) }],
  }),
];

/** The documents of one machine. */
export function anyTalosMachine(random) {
  const isControlPlane = random.chance(0.8);
  const config = {
    version: "v1alpha1",
    machine: {
      type: isControlPlane ? "controlplane" : "worker",
      ca: { crt: SECRET, key: isControlPlane ? SECRET : "" },
      network: random.maybe(0.6, () => ({
        interfaces: random.list(1, 2, (index) => device(random, index)),
      })),
      kubelet: random.maybe(0.3, () => ({
        nodeIP: random.maybe(0.7, () => ({ validSubnets: filters(random) })),
        clusterDNS: random.maybe(0.4, () => [someAddress(random)]),
      })),
    },
    cluster: cluster(random, isControlPlane),
  };
  const documents = DOCUMENTS.filter(() => random.chance(0.12));
  return [config, ...documents.map((make) => ({ apiVersion: "v1alpha1", ...make(random) }))];
}
