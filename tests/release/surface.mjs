// What a built package shows to the programs that use it, as lists of names.
// At a release, `node tests/release/surface.mjs > tests/release/VERSION/surface.json` records it.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import * as netvet from "netvet";
import { commandLine } from "../support/command.mjs";
import { REQUESTS } from "./inputs.mjs";

const require = createRequire(import.meta.url);
const ENTRY_POINTS = ["netvet", "netvet/codemirror", "netvet/map", "netvet/encoding"];
const COMMANDS = ["check", "fix", "describe", "allocate", "suggest", "explain", "call"];

const typeOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

/** A line such as `result.findings[].rule: string` for each field of `value`. */
function fields(value, path = "result") {
  const own = `${path}: ${typeOf(value)}`;
  if (Array.isArray(value)) return [own, ...value.flatMap((item) => fields(item, `${path}[]`))];
  if (typeOf(value) !== "object") return [own];
  const present = Object.entries(value).filter(([, item]) => item !== undefined);
  return [own, ...present.flatMap(([key, item]) => fields(item, `${path}.${key}`))];
}

export function throughCall(op, args) {
  const { result, error } = JSON.parse(netvet.call(JSON.stringify({ op, args })));
  if (error) throw new Error(`${op}: ${error.message}`);
  return result;
}

export function replyFields(op, answer) {
  return [...new Set(REQUESTS[op].flatMap((args) => fields(answer(op, args))))].sort();
}

export const exportsOf = (module) =>
  Object.entries(module).map(([name, value]) => `${name}: ${typeof value}`);

/** The flags that a command's help lists. */
export function flagsOf(command) {
  const help = execFileSync(...commandLine([command, "--help"]), { encoding: "utf8" });
  return [...new Set(help.match(/(?<=\s)--?[a-zA-Z][a-z-]*/g))];
}

export const ruleIds = () => netvet.rules().map(({ id }) => id);

export const scripts = () => Object.keys(require("netvet/package.json").scripts);

export function released(name, release = "0.1.0") {
  return readFileSync(new URL(`${release}/${name}`, import.meta.url), "utf8");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const table = (keys, list) => Object.fromEntries(keys.map((key) => [key, list(key)]));
  const surface = {
    exports: table(ENTRY_POINTS, (entry) => exportsOf(require(entry))),
    scripts: scripts(),
    flags: table(COMMANDS, flagsOf),
    rules: ruleIds(),
    replies: table(Object.keys(REQUESTS), (op) => replyFields(op, throughCall)),
  };
  console.log(JSON.stringify(surface, null, 2));
}
