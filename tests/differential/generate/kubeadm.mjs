// kubeadm configurations. Each is right in all that is not about addresses.
import { anyAddress, families, hostName, range, spellRange } from "./addresses.mjs";

const POD_PREFIXES = { 4: [7, 25], 6: [47, 65] };
const SERVICE_PREFIXES = { 4: [11, 29], 6: [107, 125] };

function subnets(random, prefixes) {
  const ranges = families(random).map((f) => spellRange(random, range(random, f, prefixes), 0.15));
  return random.mostly(ranges.join(","), [ranges.join(", "), `${ranges},`, ranges], 0.05);
}

function host(random) {
  return random.chance(0.4) ? hostName(random) : anyAddress(random);
}

function endpoint(random) {
  const name = host(random);
  const bracketed = name.includes(":") !== random.chance(0.15) ? `[${name}]` : name;
  const port = random.mostly(6443, ["", 0, 1, 65535, 65536, "06443", "+443", "-1", "https"], 0.2);
  const whole = `${bracketed}:${port}`;
  return random.mostly(whole, [name, name, bracketed, `:${port}`, `https://${whole}`], 0.3);
}

function extraArgs(random, version, args) {
  const given = Object.entries(args).filter(([, value]) => value !== undefined);
  const isList = (version === "v1beta4") !== random.chance(0.03);
  return isList ? given.map(([name, value]) => ({ name, value })) : Object.fromEntries(given);
}

function nodeMasks(random) {
  const mask = (low, high) =>
    random.mostly(String(random.int(low, high)), ["", "0", "/24", "024", "+24", "33", "129"]);
  return {
    "node-cidr-mask-size": random.maybe(0.2, () => mask(20, 28)),
    "node-cidr-mask-size-ipv4": random.maybe(0.5, () => mask(20, 28)),
    "node-cidr-mask-size-ipv6": random.maybe(0.5, () => mask(60, 70)),
    "allocate-node-cidrs": random.maybe(0.2, () => random.pick(["true", "false", "False"])),
  };
}

function etcd(random) {
  const names = () => random.list(1, 2, () => host(random));
  if (random.chance(0.4)) {
    return { local: { [random.pick(["serverCertSANs", "peerCertSANs"])]: names() } };
  }
  const url = () => random.mostly("https://", ["http://", "", "HTTPS://"], 0.3) + endpoint(random);
  const caFile = random.maybe(0.3, () => "/etc/etcd/ca.crt");
  return { external: { endpoints: random.list(1, 2, url), caFile } };
}

function clusterFields(random, version) {
  const networking = () => ({
    podSubnet: random.maybe(0.7, () => subnets(random, POD_PREFIXES)),
    serviceSubnet: random.maybe(0.5, () => subnets(random, SERVICE_PREFIXES)),
    dnsDomain: random.maybe(0.1, () => hostName(random)),
  });
  // One topic a file, so that a fault in one does not hide a verdict on another.
  return random.weighted([
    [4, () => ({ networking: networking() })],
    [
      3,
      () => ({
        networking: { podSubnet: subnets(random, POD_PREFIXES) },
        controllerManager: { extraArgs: extraArgs(random, version, nodeMasks(random)) },
      }),
    ],
    [3, () => ({ controlPlaneEndpoint: endpoint(random) })],
    [1, () => ({ apiServer: { certSANs: random.list(1, 3, () => host(random)) } })],
    [2, () => ({ etcd: etcd(random) })],
  ])();
}

function nodeRegistration(random, version) {
  const nodeIp = () => families(random).map((family) => anyAddress(random, family));
  return {
    name: "node-1",
    criSocket: "unix:///run/containerd/containerd.sock",
    kubeletExtraArgs: random.maybe(0.2, () =>
      extraArgs(random, version, { "node-ip": nodeIp().join(",") }),
    ),
  };
}

function localAPIEndpoint(random) {
  return {
    advertiseAddress: random.maybe(0.9, () => anyAddress(random, undefined, 0.35)),
    bindPort: random.maybe(0.4, () => random.mostly(6443, [0, 1, -1, 65535, 65536, "6443"], 0.4)),
  };
}

/** The documents of one file for this kubeadm release. */
export function anyKubeadmFile(random, release, minor) {
  const version = minor >= 31 ? random.pick(["v1beta3", "v1beta4", "v1beta4"]) : "v1beta3";
  const document = (kind, fields) => ({ apiVersion: `kubeadm.k8s.io/${version}`, kind, ...fields });
  // Without a version, kubeadm would try to look one up.
  const cluster = (fields) =>
    document("ClusterConfiguration", { kubernetesVersion: `v${release}`, ...fields });
  const init = () =>
    document("InitConfiguration", {
      nodeRegistration: nodeRegistration(random, version),
      localAPIEndpoint: localAPIEndpoint(random),
    });
  const join = () =>
    document("JoinConfiguration", {
      nodeRegistration: nodeRegistration(random, version),
      discovery: {
        bootstrapToken: {
          token: "abcdef.0123456789abcdef",
          unsafeSkipCAVerification: true,
          apiServerEndpoint: random.mostly(endpoint(random), [undefined], 0.03),
        },
      },
      controlPlane: random.maybe(0.4, () => ({ localAPIEndpoint: localAPIEndpoint(random) })),
    });
  return random.weighted([
    [7, () => [cluster(clusterFields(random, version))]],
    [2, () => [init(), cluster(random.maybe(0.3, () => clusterFields(random, version)))]],
    [2, () => [join()]],
  ])();
}
