// `npm run build`: the npm package, the program and the policy in dist/, and the playground in www/dist/.
import { join } from "node:path";
import { buildCommand, buildDocuments, buildPackage } from "./lib/package.mjs";
import { ROOT, say } from "./lib/process.mjs";
import { profile } from "./lib/profile.mjs";
import { buildProgram } from "./lib/program.mjs";
import { CEILINGS, gzippedSize } from "./lib/size.mjs";
import { buildPlayground, buildPolicy } from "./lib/steps.mjs";

await buildProgram();
await buildPackage();
await buildDocuments();
await buildCommand();
await Promise.all([buildPolicy(), buildPlayground()]);

for (const { name, path, ceiling } of CEILINGS) {
  const size = (gzippedSize(join(ROOT, path)) / 1000).toFixed(1);
  say(`${name} (${profile()}) is ${size} KB gzipped; a release may be ${ceiling / 1000} KB`);
}
