import { COMMANDS, flagsOf } from "./arguments.js";
import { bold } from "./output/style.js";
import { table } from "./output/table.js";

/** @import { CommandName } from "./arguments.js" */

const EXAMPLES = [
  "netvet clusters/",
  "kubectl get nodes,services,configmaps -A -o yaml | netvet -",
  "netvet --reserved 192.168.0.0/16 kubeadm.yaml kube-flannel.yml",
];

/** @param {CommandName} [command] Without one, the overview. */
export function helpText(command) {
  if (command) {
    const { operands, help } = COMMANDS[command];
    return [
      `netvet ${command}: ${help}`,
      ...section("Usage", [`netvet ${command} [OPTIONS] ${operands}`.trimEnd()]),
      ...section("Options", options(command)),
    ];
  }
  const commands = Object.entries(COMMANDS).map(([name, { help }]) => [name, help]);
  return [
    "netvet checks a Kubernetes cluster's network addressing before it is created.",
    ...section("Usage", ["netvet [COMMAND] [OPTIONS] PATH..."]),
    ...section("Commands (check is the default)", table(commands)),
    ...section("Options of check", options("check")),
    ...section("Examples", EXAMPLES),
    "",
    "Settings come from the nearest .netvet.yaml.",
    "Exit status: 0 no error, 1 errors found, 2 netvet could not run.",
  ];
}

/**
 * @param {string} title
 * @param {string[]} lines
 */
const section = (title, lines) => ["", bold(`${title}:`), ...lines.map((line) => `  ${line}`)];

/** @param {CommandName} command */
function options(command) {
  const rows = [...flagsOf(command)].map(([name, { short, value, choices, help }]) => [
    `${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`,
    choices ? `${help}: ${choices[0]} (default), ${choices.slice(1).join(", ")}` : help,
  ]);
  return table(rows);
}
