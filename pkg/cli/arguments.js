// The commands and their flags. Parsing and `--help` both come from these two tables.
import { parseArgs } from "node:util";
import { Failure } from "./failure.js";

/** @typedef {{ help: string, value?: string, choices?: string[], short?: string, many?: true }} Flag */

/** @satisfies {Record<string, Flag>} */
export const FLAGS = {
  format: { value: "FORMAT", help: "how to print the result" },
  old: { value: "FILE", help: "the previous version of the one file given: check it as an update" },
  "kubernetes-version": {
    value: "1.N",
    help: "judge as this version does (default: the one that the input names, else the newest)",
  },
  reserved: {
    value: "CIDR|FILE",
    many: true,
    help: "a network that the site already uses, or a file with the output of `ip route` or `ip addr`; repeatable",
  },
  grouping: {
    value: "MODE",
    choices: ["auto", "one", "none"],
    help: "which documents form a cluster",
  },
  strict: { help: "fail on warnings too" },
  "no-baseline": { help: "also report what .netvet-baseline.json lists" },
  unsafe: { help: "also apply fixes that change meaning, such as moving a range" },
  diff: { help: "show the changes and write nothing" },
  nodes: { value: "N", help: "the most nodes that the cluster will have (required)" },
  "pods-per-node": { value: "N", help: "the most pods on one node" },
  services: { value: "N", help: "the most Services" },
  families: { value: "LIST", help: "ipv4, ipv6, or both with the primary first: ipv4,ipv6" },
  for: {
    value: "TARGET",
    choices: ["kubeadm", "k3s", "talos", "kind", "eks", "gke", "aks"],
    help: "what to write the plan for",
  },
  stdio: { help: "talk over standard input and output, as it does in any case" },
  color: { value: "WHEN", choices: ["auto", "always", "never"], help: "when to use colour" },
  help: { short: "h", help: "show this help" },
  version: { short: "V", help: "show netvet's version" },
};

/** @typedef {keyof typeof FLAGS} FlagName */
/** @typedef {{ operands: string, help: string, flags: FlagName[], formats?: string[] }} Command */

/** @type {FlagName[]} */
const READING = [
  "format",
  "old",
  "kubernetes-version",
  "reserved",
  "grouping",
  "strict",
  "no-baseline",
];

/** @satisfies {Record<string, Command>} */
export const COMMANDS = {
  check: {
    operands: "PATH...",
    help: "report faults in files, folders or standard input (-)",
    flags: READING,
    formats: ["text", "json", "sarif", "github"],
  },
  fix: {
    operands: "PATH...",
    help: "repair what can be repaired, in place",
    flags: ["unsafe", "diff", ...READING],
  },
  baseline: {
    operands: "PATH...",
    help: "record today's faults, so that only new ones are reported",
    flags: ["kubernetes-version", "reserved", "grouping"],
  },
  describe: {
    operands: "PATH...",
    help: "list each cluster's files, ranges, capacity and endpoints",
    flags: READING,
  },
  allocate: {
    operands: "PATH...",
    help: "forecast the pod range that each node gets",
    flags: READING,
  },
  suggest: {
    operands: "[PATH...]",
    help: "plan the ranges of a new cluster, clear of those in the files",
    flags: ["for", "nodes", "pods-per-node", "services", "families", "reserved", "format"],
  },
  explain: { operands: "[RULE]", help: "explain a rule, or list them all", flags: ["format"] },
  call: { operands: "", help: "answer JSON Lines requests from standard input", flags: [] },
  lsp: { operands: "", help: "serve an editor, as a language server", flags: ["stdio"] },
};

/**
 * @typedef {keyof typeof COMMANDS} CommandName
 * @typedef {{ [Name in FlagName]?: (typeof FLAGS)[Name] extends { many: true } ? string[]
 *   : (typeof FLAGS)[Name] extends { value: string } ? string : boolean }} Flags
 * @typedef {{ command: CommandName, implied: boolean, operands: string[], flags: Flags }} Invocation
 */

/**
 * @param {CommandName} name
 * @returns {Map<string, Flag>}
 */
export function flagsOf(name) {
  /** @type {Command} */
  const { flags, formats = ["text", "json"] } = COMMANDS[name];
  /** @type {FlagName[]} */
  const all = [...flags, "color", "help", "version"];
  const table = { ...FLAGS, format: { ...FLAGS.format, choices: formats } };
  return new Map(all.map((flag) => [flag, table[flag]]));
}

/**
 * @param {string[]} argv
 * @returns {Invocation}
 */
export function parseCommandLine(argv) {
  const { values, positionals, tokens } = parseArgs({
    args: argv,
    options: parserOptions(),
    // Node's own complaints would not name the command, nor the choices.
    strict: false,
    tokens: true,
  });
  const first = tokens.find((token) => token.kind !== "option");
  const implied = first?.kind !== "positional" || !Object.hasOwn(COMMANDS, first.value);
  const command = /** @type {CommandName} */ (implied ? "check" : positionals[0]);
  const operands = positionals.slice(implied ? 0 : 1);

  for (const token of tokens) if (token.kind === "option") checkFlag(command, token);
  const most = { "": 0, "[RULE]": 1 }[COMMANDS[command].operands] ?? Infinity;
  if (operands.length > most) throw usageFailure(command, `unexpected "${operands[most]}"`);
  return { command, implied, operands, flags: /** @type {Flags} */ (values) };
}

/**
 * @param {CommandName} command
 * @param {string} problem
 */
export function usageFailure(command, problem) {
  return new Failure(`${problem}; see \`netvet ${command} --help\``);
}

function parserOptions() {
  /** @type {[string, Flag][]} */
  const flags = Object.entries(FLAGS);
  /** @type {NonNullable<import("node:util").ParseArgsConfig["options"]>} */
  const options = {};
  for (const [name, { value, many = false, short }] of flags) {
    options[name] = { type: value ? "string" : "boolean", multiple: many, ...(short && { short }) };
  }
  return options;
}

/**
 * @param {CommandName} command
 * @param {{ name: string, rawName: string, value?: string }} given
 */
function checkFlag(command, { name, rawName, value }) {
  const flag = flagsOf(command).get(name);
  if (!flag) throw usageFailure(command, `${command} has no option ${rawName}`);
  if (!flag.value && value !== undefined) throw usageFailure(command, `${rawName} takes no value`);
  if (flag.value && (!value || value.startsWith("--"))) {
    throw usageFailure(command, `${rawName} needs a value`);
  }
  if (flag.choices && !flag.choices.includes(value ?? "")) {
    throw new Failure(`${rawName} is one of ${flag.choices.join(", ")}; not "${value}"`);
  }
}
