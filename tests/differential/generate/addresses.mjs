// Addresses and ranges as values, `{family, bits, length?}`, and their right and wrong spellings.

export const WIDTH = { 4: 32, 6: 128 };
export const otherFamily = (family) => (family === 4 ? 6 : 4);

const ipv4 = (...octets) => ({
  family: 4,
  bits: octets.reduce((n, o) => n * 256n + BigInt(o), 0n),
});
const ipv6 = (head, tail = []) => {
  const all = [...head, ...Array(8 - head.length - tail.length).fill(0), ...tail];
  return { family: 6, bits: all.reduce((n, group) => n * 65536n + BigInt(group), 0n) };
};

/** The first address of each kind of space that some component treats apart, and its neighbours. */
const LANDMARKS = {
  4: [
    ipv4(0, 0, 0, 0),
    ipv4(127, 0, 0, 0),
    ipv4(128, 0, 0, 0),
    ipv4(169, 254, 0, 0),
    ipv4(169, 255, 0, 0),
    ipv4(224, 0, 0, 0),
    ipv4(224, 0, 1, 0),
    ipv4(240, 0, 0, 0),
  ],
  6: [[0], [0xfe80], [0xfec0], [0xff00], [0xff01], [0xff02], [0xff03], [0xff12], [0xfff2]].map(
    (head) => ipv6(head),
  ),
};

export const SERVICE_RANGES = {
  4: { ...ipv4(10, 96, 0, 0), length: 20 },
  6: { ...ipv6([0xfd00, 0x10, 0x96]), length: 112 },
};

export const size = ({ family, length }) => 1n << BigInt(WIDTH[family] - length);

export const offset = ({ family, bits }, by) => ({
  family,
  bits: BigInt.asUintN(WIDTH[family], bits + BigInt(by)),
});

export function address(random, family = random.pick([4, 6])) {
  if (random.chance(0.08)) return offset(random.pick(LANDMARKS[family]), random.int(-1, 2));
  if (family === 4) {
    const octet = () => random.mostly(random.int(0, 255), [0, 1, 8, 255], 0.3);
    return ipv4(
      ...random.pick([
        [10, octet()],
        [172, 20],
        [192, 168],
      ]),
      octet(),
      octet(),
    );
  }
  // Runs of zeros exercise `::`, and small decimal groups look like YAML 1.1's base-60 numbers.
  const group = () => random.pick([0, 0, random.int(1, 9), random.int(0, 0xffff)]);
  const head = random.pick([[0xfd00], [0x2001, 0xdb8], [0x2001]]);
  return ipv6(head, random.list(0, 8 - head.length, group));
}

/** The range of this length that holds the address. */
export function around({ family, bits }, length) {
  return { family, length, bits: bits - (bits % size({ family, length })) };
}

/** `usual` gives the shortest and longest ordinary prefix of each family. */
export function range(random, family = random.pick([4, 6]), usual = { 4: [8, 30], 6: [32, 126] }) {
  const width = WIDTH[family];
  const length = random.mostly(random.int(...usual[family]), [0, 1, width - 1, width], 0.04);
  return around(address(random, family), length);
}

/** One family or both, and now and then none, a repeat or three. */
export function families(random) {
  const odd = [[], [4, 4], [6, 6], [4, 6, 4], [6, 4, 6]];
  return random.mostly(random.pick([[4], [6], [4, 6], [6, 4]]), odd, 0.07);
}

const parts = (bits, count, width) =>
  Array.from({ length: count }, (_, i) =>
    Number(BigInt.asUintN(width, bits >> BigInt((count - 1 - i) * width))),
  );
const dotted = (bits) => parts(bits, 4, 8).join(".");
const groups = (bits) => parts(bits, 8, 16).map((group) => group.toString(16));

/** RFC 5952 text, which is also how a URL writes its host. */
export function canonical({ family, bits, length }) {
  const text =
    family === 4 ? dotted(bits) : new URL(`x://[${groups(bits).join(":")}]`).host.slice(1, -1);
  return length === undefined ? text : `${text}/${length}`;
}

function editOnePart(random, text, separator, edit) {
  const pieces = text.split(separator);
  const index = random.int(0, pieces.length - 1);
  return pieces.with(index, edit(pieces[index])).join(separator);
}

/** Spellings that some parser accepts. */
const UNUSUAL = {
  4: [
    (r, a) => editOnePart(r, canonical(a), ".", (octet) => "0".repeat(r.int(1, 3)) + octet),
    (_, a) => canonical(a).replace(/\d+/g, (octet) => octet.padStart(3, "0")),
    (_, a) => `::ffff:${canonical(a)}`,
    (_, a) => `::ffff:${groups(a.bits).slice(6).join(":")}`,
    (r, a) => r.pick(["::FFFF:", "0:0:0:0:0:ffff:", "::ffff:0", "::", "64:ff9b::"]) + canonical(a),
  ],
  6: [
    (_, a) => canonical(a).toUpperCase(),
    (_, a) => groups(a.bits).join(":"),
    (_, a) => canonical(a).replace(/\w+/g, (group) => group.padStart(4, "0")),
    (r, a) => editOnePart(r, canonical(a), ":", (group) => group.padStart(r.int(2, 6), "0")),
    (_, a) => `${groups(a.bits).slice(0, 6).join(":")}:${dotted(a.bits)}`,
    (_, a) =>
      groups(a.bits)
        .join(":")
        .replace(/(^|:)0(:|$)/, "::"),
    (_, a) => canonical(a).replace("::", ":0::"),
  ],
};

function typo(random, text) {
  const at = random.int(0, text.length);
  const typed = random.pick(["", ...".:/0123456789afgx-_,+ "]);
  return text.slice(0, at) + typed + text.slice(at + random.int(typed ? 0 : 1, 1));
}

/** Spellings that few parsers accept, or none. */
const BROKEN = [
  typo,
  typo,
  typo,
  (r, text) => r.pick([` ${text}`, `${text} `, `${text}\n`, `\t${text}`, `${text}\u00a0`]),
  (r, text) => r.pick([`[${text}]`, `[${text}]:443`, `${text}:443`, `${text}%eth0`, `${text}.`]),
  (r, text) => r.pick([`${text},${text}`, `${text},`, `${text}::`, `${text}:1`, `${text}.1`]),
  (_, text) => text.replace(/[.:]\w*$/, ""),
  (r, text) => text.replace(/\d+/, r.pick(["256", "0x0a", "-1", "+1", "1e1", "１０", "10000"])),
  (r) => r.pick(["", "None", "none", "null", "~", "localhost", "*", "::", "167772161", "true"]),
];

/** An address as text: canonical, or with probability `noise` something else. */
export function spellAddress(random, value, noise = 0.2) {
  if (!random.chance(noise)) return canonical(value);
  return random.weighted([
    [10, () => random.pick(UNUSUAL[value.family])(random, value)],
    [8, () => random.pick(BROKEN)(random, canonical(value))],
    [1, () => typo(random, random.pick(UNUSUAL[value.family])(random, value))],
    [1, () => canonical({ ...value, length: WIDTH[value.family] })],
  ])();
}

/** A range as text: canonical, or with probability `noise` something else. */
export function spellRange(random, value, noise = 0.2) {
  if (!random.chance(noise)) return canonical(value);
  const { family, length } = value;
  const first = offset(value, 0);
  const badLengths = [WIDTH[family] + 1, "", `+${length}`, ` ${length}`, "255.255.0.0", "0x10", -1];
  return random.weighted([
    [4, () => `${random.pick(UNUSUAL[family])(random, first)}/${length}`],
    [3, () => `${canonical(offset(value, random.int(1, 300)))}/${length}`],
    [2, () => `${canonical(first)}/${"0".repeat(random.int(1, 3))}${length}`],
    [family === 4 ? 2 : 0, () => `::ffff:${canonical(first)}/${length + 96}`],
    [2, () => `${spellAddress(random, first, 1)}/${length}`],
    [2, () => random.pick(BROKEN)(random, canonical(value))],
    [1, () => `${canonical(first)}/${random.pick(badLengths)}`],
    [1, () => canonical(first)],
  ])();
}

export const anyAddress = (random, family, noise) =>
  spellAddress(random, address(random, family), noise);

export const anyRange = (random, family, noise) => spellRange(random, range(random, family), noise);

export function hostName(random) {
  const name = `${random.pick(["api", "db-1", "k8s", "9lives"])}${random.int(0, 99)}.example.com`;
  const odd = [
    name.toUpperCase(),
    `${name}.`,
    `*.${name}`,
    `a.*.${name}`,
    `-${name}`,
    `a_${name}`,
    `${"a".repeat(random.int(62, 65))}.example`,
    `${"abcdefghi.".repeat(25)}${"x".repeat(random.int(2, 5))}`,
    "single",
    "",
    typo(random, name),
  ];
  return random.mostly(name, odd, 0.25);
}
