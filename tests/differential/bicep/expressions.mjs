// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are Bicep
// Seeded Bicep expressions, each of one type, so that the compiler takes nearly all.
import { Random } from "../generate/random.mjs";

const WORDS = ["", "a", "Hub", "hub", "a-b-c", " x ", "10.4", "it\\'s"];
const RANGES = ["10.0.0.0/8", "10.4.0.0/16", "172.16.4.0/22", "192.168.1.0/29", "fd00:1::/56"];
const PARSED = ["network", "netmask", "broadcast", "firstUsable", "lastUsable"];

/** For each type, a leaf and the forms. In a form, `«type»` stands for a further expression. */
const GRAMMAR = {
  int: {
    leaf: (random) => String(random.pick([0, 1, 2, 3, 5, 6, 24, 255, -1, -7])),
    forms: [
      ...["+", "-", "*"].map((sign) => `(«int» ${sign} «int»)`),
      // The compiler crashes on a divisor of zero.
      ...["/ 2", "/ -3", "% 4", "% -3"].map((division) => `(«int» ${division})`),
      "(«int» + «int» * «int» - «int»)",
      "length(«list»)",
      "length(«string»)",
      "length(«object»)",
      "min(«int», «int»)",
      "max(«int», «int»)",
      "int(string(«int»))",
      "parseCidr(«range»).cidr",
      "(«bool» ? «int» : «int»)",
    ],
  },
  bool: {
    leaf: (random) => random.pick(["true", "false"]),
    forms: [
      ...["<", "<=", ">", ">=", "==", "!="].map((sign) => `(«int» ${sign} «int»)`),
      ...["==", "!=", "=~", "!~"].map((sign) => `(«string» ${sign} «string»)`),
      ...["contains", "startsWith", "endsWith"].map((name) => `${name}(«string», «string»)`),
      ...["string", "list", "object"].map((type) => `empty(«${type}»)`),
      "(«bool» || «bool» && !«bool»)",
      "(«list» == «list»)",
      "contains(«list», «string»)",
      "contains(«object», 'a')",
    ],
  },
  string: {
    leaf: (random) => `'${random.pick(WORDS)}'`,
    forms: [
      `'\${«string»}-\${«int»}'`,
      "format('{1}.{0}', «string», «int»)",
      "concat(«string», «string»)",
      ...["toLower", "toUpper", "trim"].map((name) => `${name}(«string»)`),
      ...["take", "skip", "substring"].map((name) => `${name}(«string», «int»)`),
      "replace(«string», '-', «string»)",
      "join(«list», ',')",
      "first(«list»)",
      "last(«list»)",
      "(any(«object»).?b ?? «string»)",
      "(«bool» ? «string» : «string»)",
      "«range»",
      "cidrHost(«range», «int»)",
      ...PARSED.map((key) => `parseCidr(«range»).${key}`),
    ],
  },
  range: {
    leaf: (random) => `'${random.pick(RANGES)}'`,
    forms: [16, 22, 24, 24, 30, 64].map((length) => `cidrSubnet(«range», ${length}, «int»)`),
  },
  list: {
    leaf: (random) => random.pick(["[]", "['a']", "['a', 'hub', 'a']"]),
    forms: [
      "[«string», «string»]",
      "[«string», ...«list»]",
      ...["concat", "union"].map((name) => `${name}(«list», «list»)`),
      ...["take", "skip"].map((name) => `${name}(«list», «int»)`),
      "flatten([«list», «list»])",
      "split(«string», '-')",
      `map(range(«int», 3), i => '\${i}')`,
      "filter(«list», s => s != 'a')",
    ],
  },
  object: {
    leaf: (random) => random.pick(["{}", "{ a: 'x' }", "{ A: 'y', c: { d: 1 } }"]),
    forms: [
      "{ a: «string», b: «string» }",
      "{ c: { e: «int» } }",
      "{ ...«object», b: «string» }",
      "union(«object», «object»)",
      "shallowMerge([«object», «object»])",
    ],
  },
};

function expression(random, type, depth) {
  const { leaf, forms } = GRAMMAR[type];
  if (depth === 0) return leaf(random);
  return random
    .pick(forms)
    .replace(/«(\w+)»/g, (_, inner) => expression(random, inner, random.int(0, depth - 1)));
}

export function generateExpression(seed, index) {
  const random = new Random(`${seed} bicep ${index}`);
  const type = random.pick(["string", ...Object.keys(GRAMMAR)]);
  return { text: expression(random, type, random.int(1, 3)) };
}
