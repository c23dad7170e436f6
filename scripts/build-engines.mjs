// Writes the Kubewarden policy to dist/. With --opa, which needs Go, also the `opa` binary.
import { parseArgs } from "node:util";
import { ensureNodeModules } from "./lib/npm.mjs";
import { buildPackage } from "./lib/package.mjs";
import { buildOpa, buildPolicy } from "./lib/steps.mjs";

const { values } = parseArgs({ options: { opa: { type: "boolean" } } });
await ensureNodeModules();
await buildPolicy();
if (values.opa) {
  await buildPackage();
  await buildOpa();
}
