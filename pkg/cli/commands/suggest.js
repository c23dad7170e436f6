import { suggest } from "../../index.js";
import { usageFailure } from "../arguments.js";
import { EXIT, Failure } from "../failure.js";
import { loadProject } from "../input/settings.js";
import { loadInput } from "../input/sources.js";
import { print, printJson } from "../output/stream.js";
import { table } from "../output/table.js";

/** @import { Family, SuggestResult, Target } from "../../types.js" */
/** @import { Flags, Invocation } from "../arguments.js" */

/** @param {Invocation} invocation */
export async function run(invocation) {
  const { flags, operands } = invocation;
  const nodes = wholeNumber(flags, "nodes");
  if (nodes === undefined) throw usageFailure("suggest", "say how many nodes: --nodes N");
  const { files, options } =
    operands.length > 0
      ? (await loadInput(invocation)).sources
      : { files: [], ...loadProject([], flags) };
  const plan = suggest({
    nodes,
    podsPerNode: wholeNumber(flags, "pods-per-node"),
    services: wholeNumber(flags, "services"),
    families: flags.families?.split(",").map(family),
    target: /** @type {Target | undefined} */ (flags.for),
    files,
    options,
  });
  if (flags.format === "json") printJson(plan);
  else print(planLines(plan));
  return EXIT.clean;
}

/**
 * The target's own file, with the plan above it as a comment.
 * @param {SuggestResult} plan
 */
function planLines({ pods, services, nodeMaskSizes, clusterDNS, config, networks }) {
  const blocks = nodeMaskSizes.map((size) => `, a /${size} for each node`);
  const overview = table([
    ...networks.filter(({ cidr }) => !pods.includes(cidr)).map(({ name, cidr }) => [name, cidr]),
    ["pods", pods.map((cidr, index) => cidr + (blocks[index] ?? ""))],
    ["services", services],
    ["cluster DNS", clusterDNS],
  ]);
  return [...overview.map((line) => `# ${line}`), "", ...config.trimEnd().split("\n")];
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
