// Flags for a controller manager, the nodes that hold ranges when it starts, and those that join.
import { Random } from "../generate/random.mjs";

const BITS = { 4: 32, 6: 128 };

/** The prefix of this length that holds the address with this number. */
function cidr(family, number, length) {
  const host = BigInt(BITS[family] - length);
  const first = (number >> host) << host;
  const [count, width, radix] = family === 4 ? [4, 8, 10] : [8, 16, 16];
  const part = (index) => BigInt.asUintN(width, first >> BigInt(width * (count - 1 - index)));
  const parts = Array.from({ length: count }, (_, index) => part(index).toString(radix));
  const address =
    family === 4 ? parts.join(".") : new URL(`http://[${parts.join(":")}]`).hostname.slice(1, -1);
  return `${address}/${length}`;
}

/** A range with few blocks, so that it often runs out. */
function podRange(random, family) {
  const usual = family === 4 ? 24 : 64;
  const mask = random.mostly(usual, family === 4 ? [22, 25, 26, 28] : [56, 65, 80, 112, 120], 0.5);
  const gap = random.mostly(random.int(0, 3), family === 4 ? [-1, 8] : [-1, 16, 17], 0.08);
  const base = family === 4 ? 0x0a600000n : 0xfd00_0010n << 96n;
  const within = (length) => {
    const offset = BigInt(random.int(0, 2 ** Math.min(Math.max(gap, 0), 3) * 4 - 1));
    return cidr(family, base + (offset << BigInt(BITS[family] - mask - 2)), length);
  };
  return { family, mask, isUsual: mask === usual, text: cidr(family, base, mask - gap), within };
}

function maskFlags(random, ranges) {
  const flags = ranges
    .filter(({ isUsual }) => !isUsual || random.chance(0.3))
    .map(({ family, mask }) => {
      const isGeneral = random.chance(ranges.length === 1 ? 0.5 : 0.03);
      return `--node-cidr-mask-size${isGeneral ? "" : `-ipv${family}`}=${mask}`;
    });
  if (random.chance(0.03)) flags.push("--node-cidr-mask-size-ipv6=64");
  return flags;
}

function serviceRange(random, { family, mask, within }) {
  const apart = family === 4 ? "172.20.0.0/16" : "fd00:20::/112";
  return random.chance(0.5) ? apart : within(mask + random.pick([-2, -1, 0, 0, 1, 2]));
}

function heldRanges(random, ranges) {
  const blocks = ranges.map(({ family, mask, within }) => {
    if (random.chance(0.04)) return family === 4 ? "192.168.7.0/24" : "fd00:30::/64";
    return within(mask + random.mostly(0, [-1, 1], 0.2));
  });
  return random.mostly(blocks, [blocks.slice(0, 1), blocks.toReversed()]);
}

const node = (name, podCIDRs) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name },
  spec: podCIDRs ? { podCIDR: podCIDRs[0], podCIDRs } : {},
});

export function generateCluster(seed, index) {
  const random = new Random(`${seed}/allocation/${index}`);
  const families = random.pick([[4], [4], [6], [4, 6], [6, 4]]);
  const ranges = families.map((family) => podRange(random, family));
  const services = ranges.map((range) => serviceRange(random, range));
  const flags = [
    "--allocate-node-cidrs=true",
    `--cluster-cidr=${ranges.map(({ text }) => text)}`,
    ...maskFlags(random, ranges),
    ...(random.chance(0.85) ? [`--service-cluster-ip-range=${services}`] : []),
  ];
  const holding = random.list(0, 2, (at) => node(`held-${at}`, heldRanges(random, ranges)));
  const joining = random.list(1, 5, (at) => node(`new-${at}`));
  return { flags, holding, joining, text: JSON.stringify([flags, holding, joining]) };
}
