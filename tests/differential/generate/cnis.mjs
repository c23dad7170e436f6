// The JSON files that Flannel and host-local read.
import { offset, otherFamily, range, size, spellAddress, spellRange } from "./addresses.mjs";
import { NOISE, someAddress, someRange } from "./installers.mjs";

/** Every family that is turned on has its network: without it Flannel fails later than its parser. */
export function anyFlannelConfig(random) {
  const hasIpv4 = random.chance(0.8);
  const hasIpv6 = random.chance(0.4);
  const mostlyOf = (family) => random.mostly(family, [otherFamily(family)], 0.05);
  const bound = (family) => random.maybe(0.15, () => someAddress(random, mostlyOf(family)));
  const length = (usual) =>
    random.maybe(0.15, () => random.mostly(usual, [-1, 0, 31, 200, "24"], 0.3));
  return {
    EnableIPv4: hasIpv4 ? random.maybe(0.2, () => true) : false,
    EnableIPv6: hasIpv6,
    [random.mostly("Network", ["network"])]: random.maybe(hasIpv4 ? 1 : 0.3, () =>
      someRange(random, mostlyOf(4)),
    ),
    IPv6Network: random.maybe(hasIpv6 ? 1 : 0.3, () => someRange(random, mostlyOf(6))),
    SubnetMin: bound(4),
    SubnetMax: bound(4),
    IPv6SubnetMin: bound(6),
    IPv6SubnetMax: bound(6),
    SubnetLen: length(24),
    IPv6SubnetLen: length(64),
    Backend: { Type: "vxlan" },
  };
}

/** A range of the subnet, whose bounds lie at and around its ends. */
function hostLocalRange(random, subnet) {
  const near = () => {
    const from = random.pick([0n, size(subnet) / 2n, size(subnet) - 1n]);
    const value = offset(subnet, from + BigInt(random.mostly(0, [-2, -1, 1, 2], 0.6)));
    return random.chance(0.95) ? spellAddress(random, value, NOISE) : someAddress(random);
  };
  return {
    subnet: random.maybe(0.98, () => spellRange(random, subnet, NOISE)),
    rangeStart: random.maybe(0.3, near),
    rangeEnd: random.maybe(0.3, near),
    gateway: random.maybe(0.2, near),
  };
}

export function anyHostLocalConfig(random) {
  const shared = range(random);
  const subnet = (family) => (random.chance(0.2) ? shared : range(random, family));
  const set = () => {
    const family = random.mostly(shared.family, [otherFamily(shared.family)], 0.2);
    return random.list(random.mostly(1, [0], 0.03), 2, () =>
      hostLocalRange(random, subnet(family)),
    );
  };
  const ipam = {
    type: "host-local",
    ...random.maybe(0.55, () => hostLocalRange(random, subnet())),
    ranges: random.maybe(0.55, () => random.list(1, 2, set)),
  };
  return {
    cniVersion: random.mostly("1.0.0", ["0.3.1", "0.2.0"]),
    name: "net",
    type: "bridge",
    ipam,
  };
}
