import { families } from "./addresses.mjs";
import { someAddress, somePort, someRange } from "./installers.mjs";

const STACKS = { ipv4: [4], ipv6: [6], dual: [4, 6] };

function portMapping(random) {
  return {
    containerPort: somePort(random, 80),
    hostPort: random.maybe(0.9, () => somePort(random, random.pick([80, 443, 8080]))),
    listenAddress: random.maybe(0.6, () =>
      random.mostly(someAddress(random), ["0.0.0.0", "::", "127.0.0.1"], 0.4),
    ),
    protocol: random.maybe(0.3, () => random.pick(["TCP", "UDP", "tcp"])),
  };
}

export function anyKindCluster(random) {
  const stack = random.pick(Object.keys(STACKS));
  const subnets = () =>
    (random.chance(0.8) ? STACKS[stack] : families(random))
      .map((family) => someRange(random, family))
      .join(random.mostly(",", [", "], 0.03));
  const networking = {
    ipFamily: random.mostly(stack, [undefined, "IPv4", "DualStack", ""], 0.08),
    [random.mostly("podSubnet", ["podSubnets", "podCIDR"], 0.03)]: random.maybe(0.8, subnets),
    serviceSubnet: random.maybe(0.6, subnets),
    apiServerAddress: random.maybe(0.2, () => someAddress(random)),
    apiServerPort: random.maybe(0.2, () => somePort(random, 6443)),
    kubeProxyMode: random.maybe(0.15, () => random.pick(["ipvs", "none", "nftables", "IPVS"])),
  };
  const node = (index) => ({
    role: index === 0 ? "control-plane" : "worker",
    extraPortMappings: random.maybe(0.6, () => random.list(1, 3, () => portMapping(random))),
  });
  const nodes = random.maybe(0.4, () => random.list(1, 2, node));
  return [{ apiVersion: "kind.x-k8s.io/v1alpha4", kind: "Cluster", networking, nodes }];
}
