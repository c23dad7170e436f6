// helmfiles with environments, bases, templates and a parent, against `helmfile template`.
import { Random } from "../generate/random.mjs";
import { knowsOnlyRealValues, probe } from "../helm/probes.mjs";
import { SCALAR_KEYS, scalarPath, values, word } from "../helm/values.mjs";

export const HELMFILE = {
  id: "helmfile-1.5.2",
  component: "helmfile",
  release: "1.5.2",
  count: 200,
};

const CHART = {
  "chart/Chart.yaml": "{apiVersion: v2, name: chart, version: 1.0.0}",
  "chart/values.yaml": "{a: da, b: db, c: dc, m: {a: dma}, p: {}}",
  "chart/templates/probes.yaml": [...SCALAR_KEYS, "m.a", "p.b"]
    .map((path) => probe(`{{ .Release.Name }}-${path.replace(".", "")}`, `{{ .Values.${path} }}`))
    .join(""),
};

const flow = (entries) => `{ ${entries.filter(Boolean).join(", ")} }`;

/** Makes the pieces of one input, and gathers the files that they name. */
class Writer {
  files = { ...CHART };
  /** netvet is not given these. */
  hidden = {};
  #count = 0;

  constructor(random) {
    this.random = random;
  }

  #plain = () => values(this.random, { odd: ['""', "7", "false"] });

  #file(text, extension = "yaml", into = this.files) {
    const name = `v${this.#count++}/values.${extension}`;
    into[name] = text;
    return name;
  }

  /** A reference to the state's values, or something that netvet does not follow. */
  #expression() {
    const { random } = this;
    const key = random.pick(SCALAR_KEYS);
    return random.pick([
      `.Values.${key}`,
      `.Values.${key}`,
      `.StateValues | get "${scalarPath(random)}" "none"`,
      `.Environment.Name`,
      `env "SITE" | default "unset"`,
      `.Values.${key} | toString | title`,
    ]);
  }

  #templated = () => `${this.random.pick(SCALAR_KEYS)}: "x{{ ${this.#expression()} }}"\n`;

  entries({ mayBeTemplates = false } = {}) {
    const entry = () =>
      this.random.weighted([
        [4, this.#plain],
        [4, () => this.#file(this.#plain())],
        [1, () => `"${this.#file(this.#plain()).replace("values.", "*.")}"`],
        [0.4, () => this.#file(this.#plain(), "yaml", this.hidden)],
        [mayBeTemplates ? 5 : 0, () => this.#file(this.#templated(), "yaml.gotmpl")],
      ])();
    return `[${this.random.list(1, 2, entry).join(" , ")} ]`;
  }

  environments() {
    const strategy = this.random.maybe(0.15, () => "mergeStrategy: fallback");
    return `environments:\n  default: ${flow([strategy, `values: ${this.entries()}`])}\n`;
  }

  #settings() {
    const { random } = this;
    const setting = () =>
      `{name: ${scalarPath(random)}, value: "${random.mostly(word(random), ["{x,y}", "7", "x,y"], 0.3)}"}`;
    return `[${random.list(1, 2, setting)}]`;
  }

  /** The keys that a release and a template can both have. */
  #shared(parents) {
    const { random } = this;
    const parent = (name) =>
      flow([
        `template: ${name}`,
        random.maybe(0.3, () => `except: [${random.pick(["values", "set"])}]`),
      ]);
    const inherited = parents.filter(() => random.chance(0.6));
    return [
      inherited.length > 0 && `inherit: [${inherited.map(parent)}]`,
      random.maybe(0.7, () => `values: ${this.entries({ mayBeTemplates: true })}`),
      random.maybe(0.15, () => `valuesTemplate: [${this.#plain()} ]`),
      ...["set", "setString", "setTemplate"].map((key, index) =>
        random.maybe(index ? 0.1 : 0.3, () => `${key}: ${this.#settings()}`),
      ),
      random.maybe(0.1, () => `installed: ${random.chance(0.5)}`),
    ];
  }

  templates() {
    return `templates:\n  low: ${flow(["timeout: 5", ...this.#shared([])])}\n  high: ${flow(["wait: true", ...this.#shared(["low"])])}\n`;
  }

  releases(names) {
    const inline = () =>
      `\n  - ${flow([`name: ${names[0]}x`, "chart: ./chart", `values: [{ ${this.#templated().trim()} }]`])}`;
    const release = (name) =>
      `\n  - ${flow([`name: ${name}`, "chart: ./chart", ...this.#shared(["low", "high"])])}`;
    return `releases:${names.map(release).join("")}${this.random.maybe(0.5, inline) ?? ""}\n`;
  }

  /** A section in the file itself, or in a base. */
  inBaseOrNot(section) {
    return this.random.chance(0.3) ? `bases: [${this.#base(section)}]\n` : section;
  }

  #base(section) {
    const name = `base${this.#count++}.yaml`;
    this.files[name] = section;
    return name;
  }
}

function generate(seed, index) {
  const random = new Random(`${seed}/helmfile/${index}`);
  const writer = new Writer(random);
  const parts = [
    `values: [{a: sa, b: sb, c: sc}, ${writer.entries().slice(1)}\n`,
    ...random.list(0, 2, () => writer.inBaseOrNot(writer.environments())),
    writer.inBaseOrNot(writer.templates()),
    random.maybe(0.1, () => writer.releases(["early"])),
    writer.releases(["web"]),
  ];
  const text = parts.filter(Boolean).join("---\n");
  const { files, hidden } = writer;
  if (random.chance(0.3)) {
    files["inner.yaml.gotmpl"] = text;
    files["helmfile.yaml.gotmpl"] =
      `helmfiles:\n  - {path: inner.yaml.gotmpl, values: ${writer.entries()} }\n`;
  } else {
    files["helmfile.yaml.gotmpl"] = text;
  }
  return { files, hidden, args: ["template", "--skip-deps", "--quiet"], env: { SITE: "north" } };
}

export function agreesWithHelmfile(seed, count, command) {
  const inputs = Array.from({ length: count }, (_, index) => generate(seed, index));
  return knowsOnlyRealValues(HELMFILE, inputs, command);
}
