// `npm run build`: the npm package, the policy-engine builds in dist/ and the playground in www/dist/.
import { join } from "node:path";
import { buildPackage } from "./lib/package.mjs";
import { ROOT, say } from "./lib/process.mjs";
import { profile } from "./lib/profile.mjs";
import { GZIP_CEILING, gzippedSize } from "./lib/size.mjs";
import { buildPlayground, buildPolicy } from "./lib/steps.mjs";

await buildPackage();
await Promise.all([buildPolicy(), buildPlayground()]);

const size = (gzippedSize(join(ROOT, "pkg/wasm/netvet_bg.wasm")) / 1000).toFixed(1);
say(`the ${profile()} module is ${size} KB gzipped; a release may be ${GZIP_CEILING / 1000} KB`);
