// Small trees of values over a few keys, so that layers and templates often meet.

export const SCALAR_KEYS = ["a", "b", "c"];
export const MAP_KEYS = ["m", "p"];

export const word = (random) => `w${random.int(1, 999)}`;

const ODD_SCALARS = [
  '""',
  "0",
  "0.0",
  "7",
  '"07"',
  '"010"',
  "1.10",
  "2000000",
  "true",
  "false",
  "null",
];

/** A mapping in YAML's flow style. `more` are further entries. */
export function values(random, { more = [], depth = 0, odd = ODD_SCALARS } = {}) {
  const entries = [
    ...SCALAR_KEYS.map((key) =>
      random.maybe(0.6, () => `${key}: ${random.mostly(word(random), odd, 0.25)}`),
    ),
    ...MAP_KEYS.map((key) =>
      random.maybe(
        [0.8, 0.3, 0][depth],
        () => `${key}: ${values(random, { depth: depth + 1, odd })} `,
      ),
    ),
    random.maybe(depth === 0 ? 0.6 : 0, () => `l: [${random.list(0, 3, () => word(random))}]`),
    ...more,
  ];
  return `{ ${entries.filter(Boolean).join(", ")} }`;
}

export const scalarPath = (random) =>
  [...random.list(0, 1, () => random.pick(MAP_KEYS)), random.pick(SCALAR_KEYS)].join(".");
