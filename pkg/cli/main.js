import manifest from "../../package.json" with { type: "json" };
import { NetvetError } from "../index.js";
import { parseCommandLine } from "./arguments.js";
import * as check from "./commands/check.js";
import { EXIT, Failure } from "./failure.js";
import { complain, print } from "./output/stream.js";
import { chooseColour } from "./output/style.js";

/** @import { CommandName, Invocation } from "./arguments.js" */

/**
 * All but `check` load on demand: for one file, start-up is most of the run.
 * @type {Record<CommandName, () => Promise<{ run(invocation: Invocation): number | Promise<number> }>>}
 */
const LOADERS = {
  check: async () => check,
  fix: () => import("./commands/fix.js"),
  baseline: () => import("./commands/baseline.js"),
  describe: () => import("./commands/describe.js"),
  allocate: () => import("./commands/allocate.js"),
  suggest: () => import("./commands/suggest.js"),
  explain: () => import("./commands/explain.js"),
  call: () => import("./commands/call.js"),
  lsp: () => import("./commands/lsp.js"),
};

/** @param {string[]} argv */
export async function main(argv) {
  try {
    process.exitCode = await dispatch(parseCommandLine(argv));
  } catch (error) {
    process.exitCode = EXIT.couldNotRun;
    if (error instanceof Failure || error instanceof NetvetError) complain(error.message);
    else console.error("netvet: this is a bug in netvet, not in your files:", error);
  }
}

/** @param {Invocation} invocation */
async function dispatch(invocation) {
  const { command, implied, flags } = invocation;
  chooseColour(flags.color);
  if (flags.help) print((await import("./help.js")).helpText(implied ? undefined : command));
  else if (flags.version) print([`netvet ${manifest.version}`]);
  else return (await LOADERS[command]()).run(invocation);
  return EXIT.clean;
}
