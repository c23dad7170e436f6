import { suggest } from "../../index.js";
import { usageFailure } from "../arguments.js";
import { EXIT, Failure } from "../failure.js";
import { loadProject } from "../input/settings.js";
import { print, printJson } from "../output/stream.js";
import { table } from "../output/table.js";

/** @import { Family, SuggestResult } from "../../types.js" */
/** @import { Flags, Invocation } from "../arguments.js" */

/** @param {Invocation} invocation */
export function run({ flags }) {
  const nodes = wholeNumber(flags, "nodes");
  if (nodes === undefined) throw usageFailure("suggest", "say how many nodes: --nodes N");
  const plan = suggest({
    nodes,
    podsPerNode: wholeNumber(flags, "pods-per-node"),
    services: wholeNumber(flags, "services"),
    families: flags.families?.split(",").map(family),
    avoid: loadProject([], flags).options.reserved,
  });
  if (flags.format === "json") printJson(plan);
  else print(planLines(plan));
  return EXIT.clean;
}

/**
 * A kubeadm file, with the plan above it as a comment for those who use another installer.
 * @param {SuggestResult} plan
 */
function planLines({ pods, services, nodeMaskSizes, clusterDNS, kubeadm }) {
  const overview = table([
    ["pods", pods.map((cidr, index) => `${cidr}, a /${nodeMaskSizes[index]} for each node`)],
    ["services", services],
    ["cluster DNS", clusterDNS],
  ]);
  return [...overview.map((line) => `# ${line}`), "", ...kubeadm.trimEnd().split("\n")];
}

/**
 * @param {Flags} flags
 * @param {"nodes" | "pods-per-node" | "services"} name
 */
function wholeNumber(flags, name) {
  const text = flags[name];
  if (text === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new Failure(`--${name} is a whole number from 1 to 999999999; not "${text}"`);
}

/**
 * @param {string} text
 * @returns {Family}
 */
function family(text) {
  const name = text.trim().toLowerCase();
  if (name === "ipv4") return "IPv4";
  if (name === "ipv6") return "IPv6";
  throw new Failure(`--families lists ipv4, ipv6 or both; not "${text}"`);
}
