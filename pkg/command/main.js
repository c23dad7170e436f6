// The command under Node. All that it does is in the module: see doors/node.
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { initSync, run } from "./wasm/netvet.js";

const COULD_NOT_RUN = 2;

// A run calls a small part of the module, and validating all of it takes a sixth of a short one.
setFlagsFromString("--wasm-lazy-validation");

try {
  // From dist/, where the bundle is.
  initSync({ module: readFileSync(`${__dirname}/../wasm/netvet_bg.wasm`) });
  process.exitCode = run(process.argv.slice(2));
} catch (error) {
  // A gate must not take a crash for a verdict.
  process.exitCode = COULD_NOT_RUN;
  console.error(`netvet: this is a bug in netvet, not in your files: ${error}`);
}
