// A unit, what it includes and its module. Each layer gives some variables a value that tells where it came from.
import { Random } from "../generate/random.mjs";

const TYPES = {
  a: "string",
  b: "string",
  c: "string",
  untyped: undefined,
  count_of: "number",
  items: "list(string)",
  table: "map(string)",
};
export const VARIABLES = Object.keys(TYPES);
export const UNIT = "live/prod";
export const MODULE = "modules/net";

const json = JSON.stringify;
const lines = (entries) => entries.map(([name, value]) => `${name} = ${json(value)}\n`).join("");
const asText = (value) => (typeof value === "string" ? value : json(value));

class Generator {
  files = {};
  #layers = 0;

  constructor(random) {
    this.random = random;
  }

  #value(name) {
    const layer = this.#layers;
    if (name === "count_of") return layer;
    if (name === "items") return [`l${layer}`];
    if (name === "table") return { [this.random.pick(["x", "y"])]: `l${layer}` };
    return name === "untyped"
      ? this.random.mostly(`l${layer}`, [layer, true, ["x"]], 0.4)
      : `l${layer}`;
  }

  layer(share = 0.3) {
    this.#layers += 1;
    return VARIABLES.filter(() => this.random.chance(share)).map((name) => [
      name,
      this.#value(name),
    ]);
  }

  #variablesFor(path) {
    const layer = this.layer();
    return path.endsWith(".json") ? json(Object.fromEntries(layer)) : lines(layer);
  }

  #override() {
    const block = ([name, value]) => `variable "${name}" {\n  default = ${json(value)}\n}\n`;
    return this.layer().map(block).join("");
  }

  /** What Terraform reads unasked. The module's and the unit's have the same names. */
  filesIn(folder) {
    for (const name of ["terraform.tfvars", "m.auto.tfvars", "z.auto.tfvars.json"]) {
      if (this.random.chance(0.15)) this.files[`${folder}/${name}`] = this.#variablesFor(name);
    }
    if (this.random.chance(0.2)) this.files[`${folder}/override.tf`] = this.#override();
    if (this.random.chance(0.15)) {
      const defaults = this.layer().map(([name, value]) => [name, { default: value }]);
      this.files[`${folder}/json_override.tf.json`] = json(
        { variable: Object.fromEntries(defaults) },
        null,
        2,
      );
    }
  }

  #fileOfVariables() {
    const name = `given${this.#layers}.tfvars`;
    this.files[`${UNIT}/${name}`] = this.#variablesFor(name);
    return `\${get_terragrunt_dir()}/${name}`;
  }

  #flags() {
    const flag = ([name, value]) => {
      const assignment = `${name}=${asText(value)}`;
      return this.random.pick([["-var", assignment], [`-var=${assignment}`]]);
    };
    const file = this.random.chance(0.4) ? [`-var-file=${this.#fileOfVariables()}`] : [];
    return [...this.layer(0.2).flatMap(flag), ...file, "-lock-timeout=1m"];
  }

  #extraArguments(name) {
    const { random } = this;
    const commands = random.mostly(
      "get_terraform_commands_that_need_vars()",
      ['["apply"]', '["plan"]', '["import"]'],
      0.3,
    );
    const environment = () =>
      Object.fromEntries(this.layer().map(([name, value]) => [`TF_VAR_${name}`, asText(value)]));
    const settings = [
      ["arguments", random.maybe(0.4, () => this.#flags())],
      [
        "env_vars",
        random.maybe(0.4, () =>
          random.mostly(environment(), [{ TF_CLI_ARGS_apply: "-var=a=hidden" }]),
        ),
      ],
      ["required_var_files", random.maybe(0.3, () => [this.#fileOfVariables()])],
      [
        "optional_var_files",
        random.maybe(0.3, () => [
          this.#fileOfVariables(),
          `\${get_terragrunt_dir()}/absent.tfvars`,
        ]),
      ],
    ].filter(([, value]) => value);
    return `extra_arguments "${name}" {\ncommands = ${commands}\n${lines(settings)}}\n`;
  }

  #generate(label) {
    const path = this.random.pick([
      "terraform.tfvars",
      `${label}.auto.tfvars`,
      `${label}.auto.tfvars.json`,
      `${label}_override.tf`,
    ]);
    const contents = path.endsWith(".tf") ? this.#override() : `${this.#variablesFor(path)}\n`;
    const settings = [
      ["path", path],
      ["if_exists", this.random.pick(["overwrite", "skip"])],
      ["disable", this.random.chance(0.15)],
      ["disable_signature", true],
    ];
    return `generate "${label}" {\n${lines(settings)}contents = <<END\n${contents}END\n}\n`;
  }

  #inputs() {
    const { random } = this;
    const written = ([name, value]) =>
      `${name} = ${random.mostly(json(value), ["null", `jsondecode(run_cmd("--terragrunt-quiet", "echo", ${json(json(value))}))`], 0.15)}\n`;
    const map = () => `{\n${this.layer(0.5).map(written).join("")}}`;
    const hidden = `jsondecode(base64decode("${btoa(json(Object.fromEntries(this.layer())))}"))`;
    return `inputs = ${random.mostly(map(), [`merge(${hidden}, ${map()})`, `merge(${map()}, ${hidden})`])}\n`;
  }

  /** What netvet does not model, and that changes a value all the same. */
  #unmodelled() {
    const write = json(["sh", "-c", `echo 'b = "hook"' > zz.auto.tfvars`]);
    return this.random.pick([
      `before_hook "write" {\ncommands = ["apply"]\nexecute = ${write}\n}\n`,
      `exclude_from_copy = ["*.tfvars", "override.tf"]\n`,
      `before_hook "greet" {\ncommands = ["apply"]\nexecute = ["echo", "hello"]\n}\n`,
    ]);
  }

  configuration(source) {
    const { random } = this;
    const some = (names, share, make) =>
      names
        .filter(() => random.chance(share))
        .map(make)
        .join("");
    const extra = some(["one", "two"], 0.3, (name) => this.#extraArguments(name));
    const terraform = `terraform {\n${source}${extra}${random.chance(0.08) ? this.#unmodelled() : ""}}\n`;
    return terraform + some(["g", "h"], 0.15, (label) => this.#generate(label)) + this.#inputs();
  }

  include(name) {
    this.files[`live/${name}.hcl`] = this.configuration("");
    const strategy = this.random.mostly(
      json(this.random.pick(["shallow", "deep"])),
      ['"no_merge"', 'lower("DEEP")'],
      0.15,
    );
    return `include "${name}" {\npath = find_in_parent_folders("${name}.hcl")\nmerge_strategy = ${strategy}\n}\n`;
  }
}

export function generateUnit(seed, index) {
  const random = new Random(`terragrunt ${seed} ${index}`);
  const generator = new Generator(random);
  const { files } = generator;
  const declaration = ([name, value]) =>
    `variable "${name}" {\n${TYPES[name] ? `  type = ${TYPES[name]}\n` : ""}  default = ${json(value)}\n}\n` +
    `output "${name}" {\n  value = jsonencode(var.${name})\n}\n`;
  files[`${MODULE}/main.tf`] = generator.layer(1).map(declaration).join("");
  generator.filesIn(MODULE);
  generator.filesIn(UNIT);
  const source = random.pick([`../../${MODULE}`, "../../modules//net"]);
  if (random.chance(0.1)) {
    const inputs = Object.fromEntries(generator.layer(0.5));
    files[`${UNIT}/terragrunt.hcl.json`] = json({ terraform: { source }, inputs }, null, 2);
  } else {
    const includes = ["root", "region"]
      .filter(() => random.chance(0.6))
      .map((name) => generator.include(name));
    files[`${UNIT}/terragrunt.hcl`] =
      includes.join("") + generator.configuration(`source = "${source}"\n`);
  }
  return { index, files, text: json(files) };
}
