// Services, for a cluster whose service ranges are of the families `stack`.
import {
  address,
  anyAddress,
  anyRange,
  canonical,
  families,
  hostName,
  offset,
  SERVICE_RANGES,
  size,
  spellAddress,
} from "./addresses.mjs";

const POLICIES = ["SingleStack", "PreferDualStack", "RequireDualStack"];
const SOURCE_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges";

export const serviceRanges = (stack) => stack.map((family) => canonical(SERVICE_RANGES[family]));

function clusterIp(random, family) {
  const range = SERVICE_RANGES[family];
  const edges = [-1, 0, 1, 2, size(range) - 2n, size(range) - 1n, size(range)];
  const inside = offset(range, random.mostly(random.int(2, 4000), edges, 0.12));
  return spellAddress(random, random.mostly(inside, [address(random, family)], 0.04), 0.15);
}

/** The fields that ask for cluster addresses. They mostly agree with each other and the cluster. */
function clusterFields(random, stack) {
  const wanted = random.chance(0.25)
    ? families(random)
    : random.pick([stack, stack.toReversed(), [random.pick(stack)]]);
  const headless = random.chance(0.15);
  const ips = headless ? ["None"] : wanted.map((family) => clusterIp(random, family));
  const names = wanted.map((family) => `IPv${family}`);
  const policy = wanted.length > 1 ? random.pick(POLICIES.slice(1)) : undefined;
  const hasFirst = random.chance(0.8);
  return {
    clusterIP: hasFirst ? random.mostly(ips[0], [ips[1], "", "None"], 0.05) : undefined,
    clusterIPs: random.maybe(hasFirst ? 0.6 : 0.1, () =>
      random.mostly(ips, [ips.toReversed(), [...ips, "None"], [""]], 0.05),
    ),
    ipFamilies: random.maybe(0.5, () =>
      random.mostly(names, [names.toReversed(), names.slice(0, 1), ["ipv4"], ["IPv4", "IPv6"]]),
    ),
    ipFamilyPolicy: random.mostly(policy, [...POLICIES, ...POLICIES, undefined, "DualStack"], 0.3),
  };
}

function outsideFields(random, type) {
  const balanced = type === "LoadBalancer";
  const sourceRange = () => random.mostly("", [" "]) + anyRange(random);
  return {
    externalIPs: random.maybe(0.2, () => random.list(1, 2, () => anyAddress(random))),
    loadBalancerIP: random.maybe(balanced ? 0.3 : 0.02, () => anyAddress(random, undefined, 0.5)),
    loadBalancerSourceRanges: random.maybe(balanced ? 0.5 : 0.02, () =>
      random.list(0, 2, sourceRange),
    ),
  };
}

function externalName(random, stack) {
  return {
    ...random.maybe(0.3, () => clusterFields(random, stack)),
    type: "ExternalName",
    externalName: random.mostly(hostName(random), [anyAddress(random)], 0.3),
  };
}

function freshSpec(random, stack) {
  if (random.chance(0.07)) return externalName(random, stack);
  const type = random.pick([undefined, undefined, "ClusterIP", "NodePort", "LoadBalancer"]);
  return { type, ...clusterFields(random, stack), ...outsideFields(random, type) };
}

/** A spec that the cluster accepts, so that more updates have something to replace. */
function soundSpec(random, stack) {
  const wanted = random.pick([stack, stack.toReversed(), [random.pick(stack)]]);
  const headless = random.chance(0.25);
  const inside = (family) => canonical(offset(SERVICE_RANGES[family], random.int(2, 4000)));
  const ips = headless ? ["None"] : wanted.map(inside);
  return {
    clusterIP: ips[0],
    clusterIPs: random.maybe(0.7, () => ips),
    ipFamilies: random.maybe(0.7, () => wanted.map((family) => `IPv${family}`)),
    ipFamilyPolicy: random.pick(wanted.length > 1 ? POLICIES.slice(1) : POLICIES.slice(0, 2)),
  };
}

function editedSpec(random, stack, spec) {
  const other = clusterFields(random, stack);
  const key = random.pick(Object.keys(other));
  const second = clusterIp(random, random.pick([4, 6]));
  const first = spec.clusterIP ? [spec.clusterIP] : undefined;
  const policy = random.pick([...POLICIES, undefined]);
  return random.pick([
    { ...spec, [key]: other[key] },
    { ...spec, [key]: undefined },
    { ...spec, ipFamilyPolicy: policy },
    {
      ...spec,
      ipFamilyPolicy: policy,
      clusterIPs: first,
      ipFamilies: spec.ipFamilies?.slice(0, 1),
    },
    { ...spec, ipFamilyPolicy: policy, clusterIPs: first && [...first, second] },
    { ...spec, externalIPs: [anyAddress(random), ...(spec.externalIPs ?? [])] },
    { ...spec, type: "ExternalName", externalName: "db.example.com" },
    { type: spec.type },
    freshSpec(random, stack),
  ]);
}

/** `{object, old?}` */
export function anyService(random, stack) {
  const isUpdate = random.chance(0.4);
  const spec = (isUpdate && random.chance(0.6) ? soundSpec : freshSpec)(random, stack);
  const annotations = random.maybe(spec.type === "LoadBalancer" ? 0.25 : 0.01, () => ({
    [SOURCE_RANGES]: random.list(0, 2, () => anyRange(random)).join(random.pick([",", ", "])),
  }));
  const selector = random.maybe(0.8, () => ({ app: "sample" }));
  const service = (fields) => ({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "sample", annotations },
    spec: { ...fields, selector, ports: [{ port: 80 }] },
  });
  if (!isUpdate) return { object: service(spec) };
  return { old: service(spec), object: service(editedSpec(random, stack, spec)) };
}

/** A document that tells netvet the cluster's service ranges. ServiceCIDR is served from 1.33. */
export function clusterContext(stack, minor) {
  const ranges = serviceRanges(stack);
  if (minor >= 33) {
    return `apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata:
  name: kubernetes
spec:
  cidrs: ${JSON.stringify(ranges)}
`;
  }
  return `apiVersion: v1
kind: Pod
metadata:
  name: kube-apiserver
spec:
  containers:
    - name: kube-apiserver
      image: kube-apiserver
      command: [kube-apiserver, "--service-cluster-ip-range=${ranges.join(",")}"]
`;
}
