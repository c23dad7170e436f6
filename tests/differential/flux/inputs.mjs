// A Service with one field full of variables, and the variables.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables.
import { Random } from "../generate/random.mjs";

const NAMES = ["LAN", "NET", "HOST", "_x1"];
const VALUES = [
  ...["10.1.2.3", "10.1.2.0/24", "10.1", "7", "010.1.2.3", "FD00::A", "fd00::/64", "Lan.a.a"],
  ...["", "10.1.2.3\n", " 10.1.2.3 ", "null", "true", "'10.1.2.3'", '"7"', "7 # lan"],
  ...["[10.1.2.3, 10.1.2.300]", '["10.1.2.0/33"]', "${NET}", "$$"],
];
const WORDS = [".", "10", "10.1.2.", ".5", "/24", "a", "fd00::", "1", "-"];
const PATTERNS = ["*.", ".*", "/*", "*/", "?", "10", "*", ".?", "*:", ".a"];

function expression(random, depth) {
  const name = random.pick(NAMES);
  const argument = () =>
    depth < 2 && random.chance(0.3) ? expression(random, depth + 1) : random.pick(WORDS);
  const makers = [
    [8, () => name],
    [
      6,
      () =>
        name + random.pick([":=", ":-", "=", ":+", ":?"]) + random.list(0, 2, argument).join(""),
    ],
    [3, () => name + random.pick(["#", "##", "%", "%%"]) + random.pick(PATTERNS)],
    [
      2,
      () => `${name}:${random.int(0, 9)}${random.maybe(0.5, () => `:${random.int(0, 9)}`) ?? ""}`,
    ],
    [
      3,
      () =>
        `${name}${random.pick(["/", "//", "/#", "/%"])}${random.pick([".", "10", "a", "3", "\\/"])}/${random.mostly(argument(), [""])}`,
    ],
    [1, () => name + random.pick(["^", "^^", ",", ",,"])],
    [1, () => `#${name}`],
  ];
  return `\${${random.weighted(makers)()}}`;
}

function text(random) {
  const part = () =>
    random.weighted([
      [12, expression(random, 0)],
      [4, random.pick(WORDS)],
      [1, random.pick(["$$", "$${LAN}", "$LAN", "${LAN", "${}"])],
    ]);
  return random.list(1, 3, part).join("");
}

export function generateInput(seed, index) {
  const random = new Random(`flux/${seed}/${index}`);
  const written = text(random);
  // After a letter no text is an address, so the finding quotes all of it.
  const spec = random.pick([
    { externalIPs: [`x${written}`] },
    { externalIPs: [`x${written}`] },
    { externalIPs: [written] },
    { externalIPs: written },
    { clusterIP: written },
  ]);
  const object = {
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "web" },
    spec: { ports: [{ port: 80 }], ...spec },
  };
  const chosen = NAMES.filter(() => random.chance(0.75));
  const variables = Object.fromEntries(chosen.map((name) => [name, random.pick(VALUES)]));
  return { object, variables: { ...variables, UNUSED: "1" } };
}

/** A cluster's folder, in which Flux applies the object with these variables. */
export function filesOf({ object, variables }) {
  const sync = {
    apiVersion: "kustomize.toolkit.fluxcd.io/v1",
    kind: "Kustomization",
    metadata: { name: "flux-system" },
    spec: { path: "./home", postBuild: { substitute: variables } },
  };
  return { "home/sync.yaml": JSON.stringify(sync), "home/web.yaml": JSON.stringify(object) };
}
