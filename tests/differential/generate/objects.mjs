// API objects other than Services. Each is right in all that is not about addresses.
import {
  address,
  anyAddress,
  anyRange,
  around,
  canonical,
  families,
  hostName,
  offset,
  otherFamily,
  range,
  size,
  spellRange,
  WIDTH,
} from "./addresses.mjs";

const object = (apiVersion, kind, rest) => ({
  apiVersion,
  kind,
  metadata: { name: "sample" },
  ...rest,
});

/** The same list, or one that differs as an edit would make it. */
function edited(random, items, fresh) {
  return random.pick([
    () => items,
    () => items,
    () => [...items, fresh()],
    () => [...items, fresh()],
    () => items.slice(0, -1),
    () => items.toReversed(),
    () => items.map((item) => item.toUpperCase()),
    () => items.map((item) => (random.chance(0.5) ? fresh() : item)),
  ])();
}

function nodeWith(random, ranges) {
  const first = random.mostly(ranges[0], [ranges[1], anyRange(random), ""]);
  const form = random.pick(["both", "both", "list", "single"]);
  const status = random.maybe(0.2, () => ({
    addresses: random.list(1, 3, () => ({ type: "InternalIP", address: anyAddress(random) })),
  }));
  const spec = {
    podCIDR: form === "list" ? undefined : first,
    podCIDRs: form === "single" ? undefined : ranges,
  };
  return object("v1", "Node", { spec, status });
}

function node(random) {
  const ranges = families(random).map((family) => anyRange(random, family, 0.3));
  if (random.chance(0.75)) return { object: nodeWith(random, ranges) };
  const after = edited(random, ranges, () => anyRange(random));
  const before = random.mostly(ranges, [[]], 0.2);
  return { old: nodeWith(random, before), object: nodeWith(random, after) };
}

function serviceCidr(random) {
  const holding = (cidrs) => object("networking.k8s.io/v1", "ServiceCIDR", { spec: { cidrs } });
  const cidrs = families(random).map((family) => anyRange(random, family, 0.25));
  if (random.chance(0.7)) return { object: holding(cidrs) };
  return { old: holding(cidrs), object: holding(edited(random, cidrs, () => anyRange(random))) };
}

function ipAddress(random) {
  const metadata = { name: anyAddress(random, undefined, 0.4) };
  const ownedBy = (name) =>
    object("networking.k8s.io/v1", "IPAddress", {
      metadata,
      spec: { parentRef: name && { resource: "services", namespace: "default", name } },
    });
  if (random.chance(0.9)) return { object: ownedBy(random.mostly("web", [undefined], 0.03)) };
  return { old: ownedBy("web"), object: ownedBy(random.pick(["web", "db"])) };
}

function ipBlock(random) {
  const outer = range(random);
  const hole = () => {
    const length = outer.length + random.mostly(random.int(1, 8), [0, -1], 0.15);
    const start = offset(outer, random.mostly(size(outer) / 2n, [0, -1, size(outer)], 0.2));
    const inner = around(start, Math.max(0, Math.min(length, WIDTH[outer.family])));
    return spellRange(random, random.mostly(inner, [range(random)], 0.05));
  };
  return {
    cidr: random.mostly(spellRange(random, outer), [undefined], 0.02),
    except: random.maybe(0.6, () => random.list(0, 2, hole)),
  };
}

function networkPolicy(random) {
  const [direction, side] = random.pick([
    ["ingress", "from"],
    ["egress", "to"],
  ]);
  const allowing = (peers) =>
    object("networking.k8s.io/v1", "NetworkPolicy", {
      spec: { podSelector: {}, [direction]: [{ [side]: peers }] },
    });
  const peer = () => ({
    ipBlock: ipBlock(random),
    [random.pick(["podSelector", "namespaceSelector"])]: random.maybe(0.03, () => ({})),
  });
  const first = peer();
  if (random.chance(0.8)) return { object: allowing([first]) };
  return { old: allowing([first]), object: allowing([peer(), first]) };
}

function endpointSlice(random) {
  const family = random.pick([4, 6]);
  const type = random.mostly(`IPv${family}`, ["FQDN", "FQDN", "FQDN", "ipv4", "IP", undefined]);
  const entry = () =>
    type === "FQDN" && random.chance(0.8)
      ? hostName(random)
      : anyAddress(random, random.mostly(family, [otherFamily(family)], 0.05), 0.25);
  const crowd = () => random.list(99, 101, (i) => canonical(offset(address(random, family), i)));
  const slice = (addressType, addresses) =>
    object("discovery.k8s.io/v1", "EndpointSlice", { addressType, endpoints: [{ addresses }] });
  const addresses = random.chance(0.01)
    ? crowd()
    : random.mostly(random.list(1, 2, entry), [[]], 0.02);
  if (random.chance(0.8)) return { object: slice(type, addresses) };
  const newType = random.mostly(type, ["IPv4", "IPv6", "FQDN"]);
  return { old: slice(type, addresses), object: slice(newType, edited(random, addresses, entry)) };
}

function endpoints(random) {
  const list = random.pick(["addresses", "notReadyAddresses"]);
  const holding = (ips) =>
    object("v1", "Endpoints", {
      subsets: [{ [list]: ips.map((ip) => ({ ip })), ports: [{ port: 80 }] }],
    });
  const entry = () => anyAddress(random, undefined, 0.3);
  const ips = random.list(1, 2, entry);
  if (random.chance(0.8)) return { object: holding(ips) };
  return { old: holding(ips), object: holding(edited(random, ips, entry)) };
}

function podSpec(random) {
  const alias = () => ({ ip: anyAddress(random, undefined, 0.35), hostnames: ["db.example.com"] });
  return {
    containers: [{ name: "app", image: "app" }],
    hostAliases: random.maybe(0.6, () => random.list(1, 2, alias)),
    dnsPolicy: random.maybe(0.2, () => random.pick(["None", "None", "ClusterFirst"])),
    dnsConfig: random.maybe(0.6, () => ({
      nameservers: random.list(0, random.mostly(2, [4], 0.3), () => anyAddress(random)),
    })),
  };
}

const pod = (random) => ({ object: object("v1", "Pod", { spec: podSpec(random) }) });

function deployment(random) {
  const labels = { app: "sample" };
  const running = (spec) =>
    object("apps/v1", "Deployment", {
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    });
  const spec = podSpec(random);
  if (random.chance(0.6)) return { object: running(spec) };
  const { dnsConfig } = podSpec(random);
  return { old: running(spec), object: running(random.pick([spec, { ...spec, dnsConfig }])) };
}

function nodeSelector(random) {
  const expression = () => {
    const operators = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
    const operator = random.mostly(random.pick(operators), ["in", "Equals"], 0.05);
    const count = random.mostly(operator.includes("Exist") ? 0 : 1, [0, 1, 2], 0.2);
    const odd = ["Example.com/rack", "a/b/c", "-rack", "", "r".repeat(64), "example.com/"];
    const key = random.mostly(random.pick(["rack", "example.com/Rack_1"]), odd);
    return { key, operator, values: ["1", "b"].slice(0, count) };
  };
  const field = () => ({
    key: random.mostly("metadata.name", ["metadata.uid"]),
    operator: random.mostly("In", ["NotIn", "Exists"], 0.3),
    values: random.mostly([hostName(random)], [[], ["a", "b"]]),
  });
  const term = () => ({
    matchExpressions: random.maybe(0.8, () => random.list(0, 2, expression)),
    matchFields: random.maybe(0.2, () => [field()]),
  });
  return { nodeSelectorTerms: random.mostly(random.list(1, 2, term), [[], undefined], 0.05) };
}

function clusterCidr(random) {
  const pool = (spec) => object("networking.k8s.io/v1alpha1", "ClusterCIDR", { spec });
  const usual = { 4: [8, 26], 6: [100, 122] };
  const ofFamily = (family) =>
    spellRange(random, range(random, random.mostly(family, [otherFamily(family)], 0.03), usual));
  const fields = () => ({
    perNodeHostBits: random.mostly(random.int(4, 10), [undefined, -1, 3, 24, 33, "8", 8.5], 0.12),
    ipv4: random.maybe(0.7, () => ofFamily(4)),
    ipv6: random.maybe(0.6, () => ofFamily(6)),
    nodeSelector: random.maybe(0.4, () => nodeSelector(random)),
  });
  const spec = fields();
  if (random.chance(0.8)) return { object: pool(spec) };
  const key = random.pick(Object.keys(spec));
  return { old: pool(spec), object: pool({ ...spec, [key]: fields()[key] }) };
}

/** `{object, old?}`. Kinds that this minor version does not serve are rare, not absent. */
export function anyObject(random, minor) {
  const served = (yes, weight) => (yes ? weight : 0.1);
  return random.weighted([
    [10, node],
    [10, networkPolicy],
    [10, endpointSlice],
    [6, endpoints],
    [6, pod],
    [3, deployment],
    [served(minor >= 33, 8), serviceCidr],
    [served(minor >= 33, 5), ipAddress],
    [served(minor <= 28, 25), clusterCidr],
  ])(random);
}
