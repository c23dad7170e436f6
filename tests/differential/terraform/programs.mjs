// Programs whose result is one expression. Their names hold their index, so many can share a folder.
import { Random } from "../generate/random.mjs";
import { GRAMMAR, HIDDEN, PRELUDE } from "./grammar.mjs";

const BOUND = { x: "string", k: "string", i: "number" };
const OF_EVERY_TYPE = (type) => [`(@bool ? @${type} : @${type})`, `try(@${type}, @${type})`];

/** `names` lists what is in scope, by type. Now and then a part is of the wrong type. */
function expression(random, wanted, depth, names = {}) {
  const type = random.mostly(wanted, Object.keys(GRAMMAR), 0.015);
  const { leaves, rare, forms } = GRAMMAR[type];
  const inScope = names[{ key: "string", scalar: "string", small: "number" }[type] ?? type];
  if (depth <= 0 || forms.length === 0 || random.chance(0.2)) {
    if (inScope && random.chance(0.7)) return random.pick(inScope);
    return random.mostly(random.pick(leaves), rare, 0.06);
  }
  return fill(random, random.mostly(random.pick(forms), OF_EVERY_TYPE(type)), depth - 1, names);
}

function fill(random, form, depth, outer) {
  const bound = [];
  let names = outer;
  return form.replace(/(in )?@([a-z]+)/g, (_, isCollection = "", word) => {
    if (word in BOUND) {
      bound.push(word);
      return `${word}${depth}`;
    }
    const part = expression(random, word, depth, names);
    // What a `for` binds is in scope after its collection.
    for (const name of isCollection ? bound : []) {
      names = { ...names, [BOUND[name]]: [...(names[BOUND[name]] ?? []), `${name}${depth}`] };
    }
    return isCollection + part;
  });
}

/** A variable's constraint, the type of its values, and a constant of that type. */
const CONSTRAINTS = [
  ["string", "string", ['"a"', "7", "true"]],
  ["string", "range", ['"10.8.0.0/16"', '"172.20.0.0/14"', '"fd00:8::/40"']],
  ["number", "number", ["3", '"4"', "0"]],
  ["bool", "bool", ["true", "false", '"true"']],
  ["list(string)", "strings", ['["b", 1]', "[]", '["x", "y", "x"]']],
  ["list(any)", "strings", ['["b", 1]', '["z"]']],
  ["set(string)", "set", ['["b", "a", "b"]', "[]"]],
  ["map(string)", "map", ['{ a = 1, b = "x" }', '{ "web" : true }']],
  ["map(any)", "map", ['{ a = 1, b = "x" }', '{ z = "" }']],
  ["any", "map", ['{ a = "y" }', '{ b = "1", web = "2" }']],
  [
    'list(object({ name = string, cidr = optional(string, "10.7.0.0/16"), on = optional(bool) }))',
    "objects",
    ['[{ name = "n" }]', '[{ name = 1, cidr = null }, { name = "m", cidr = "10.6.0.0/20" }]'],
  ],
];

const add = (names, type, name) => ({ ...names, [type]: [...(names[type] ?? []), name] });
const line = (name, value) => (value === undefined ? "" : `  ${name} = ${value}\n`);

const PASSED_ON = Object.keys(HIDDEN)
  .map((name) => line(name, `var.${name}`))
  .join("");

function variable(random, name) {
  const [constraint, type, constants] = random.pick(CONSTRAINTS);
  const constant = () => random.pick(constants);
  const nullable = line(
    "nullable",
    random.maybe(0.3, () => "false"),
  );
  const text = `variable "${name}" {\n  type = ${constraint}\n  default = ${constant()}\n${nullable}}\n`;
  return { name, type, constant, text };
}

/** `count`, `for_each` or neither; what that binds; and the instances of `name` as a list. */
function repetition(random, name, names) {
  return random.pick([
    { text: "", names, list: `[${name}]` },
    {
      text: line("count", `try(length(${expression(random, "strings", 1, names)}) % 4, 1)`),
      names: add(names, "number", "count.index"),
      list: name,
    },
    {
      text: line(
        "for_each",
        `try(toset(compact(${expression(random, "strings", 1, names)})), toset([]))`,
      ),
      names: add(add(names, "string", "each.key"), "string", "each.value"),
      list: `values(${name})`,
    },
  ]);
}

/** A root variable in up to three files, a call of a local module, and a resource in that module. */
function modular(random, id) {
  const root = variable(random, `v${id}`);
  const assignment = (text) => random.maybe(0.4, () => text(root.name, root.constant())) ?? "";
  const call = repetition(random, `module.m${id}`, { [root.type]: [`var.${root.name}`] });

  const inputs = random.list(1, 3, (index) => variable(random, `in${index}`));
  const given = inputs.map(({ name, type, constant }) => {
    const passed = type === root.type ? `var.${root.name}` : constant();
    const made = `try(${type === "string" ? `tostring(${expression(random, type, 1, call.names)})` : passed}, null)`;
    return line(name, random.pick([made, made, passed, undefined, "null"]));
  });
  let names = inputs.reduce((all, { name, type }) => add(all, type, `var.${name}`), {});
  const locals = random.list(1, 3, (index) => {
    const type = random.pick(["string", "range", "number", "strings", "map"]);
    const text = line(`l${index}`, `try(${expression(random, type, 2, names)}, null)`);
    names = add(names, type, `local.l${index}`);
    return text;
  });
  const resource = repetition(random, "terraform_data.r", names);
  const input = `try([${expression(random, "any", 2, resource.names)}], [])`;
  const shown = [
    ...inputs.map(({ name }) => `var.${name}`),
    `${resource.list}[*].input`,
    "path.module",
  ];
  const body =
    `${inputs.map(({ text }) => text).join("")}locals {\n${locals.reverse().join("")}}\n` +
    `resource "terraform_data" "r" {\n${resource.text}  input = ${input}\n}\n` +
    `output "out" {\n  value = [${shown.join(", ")}]\n}\n`;
  return {
    files: {
      "main.tf": `${root.text}module "m${id}" {\n  source = "./m${id}"\n${call.text}${given.join("")}${PASSED_ON}}\n`,
      [`m${id}/main.tf`]: body,
      [`m${id}/prelude.tf`]: PRELUDE,
      "terraform.tfvars": assignment(line),
      "a.auto.tfvars": assignment(line),
      "b.auto.tfvars": assignment(line),
    },
    result: `[var.${root.name}, ${call.list}[*].out]`,
  };
}

/** One in five has modules. */
export function generateProgram(seed, index) {
  const random = new Random(`terraform ${seed} ${index}`);
  const { files, result } =
    index % 5 === 4
      ? modular(random, index)
      : { files: {}, result: fill(random, random.pick(GRAMMAR.any.forms), random.int(1, 3), {}) };
  // Failing is a result too: `try` and `can` turn it into one.
  const probe = `jsonencode(try([${result}], []))`;
  return { index, files, result, probe, text: JSON.stringify([files, probe]) };
}
