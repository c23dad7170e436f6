// `npm run build`: the npm package, the policy-engine builds in dist/ and the playground in www/dist/.
import { buildPackage, saySize } from "./lib/package.mjs";
import { buildEngines, buildPlayground } from "./lib/steps.mjs";

await buildPackage();
buildEngines();
buildPlayground();
saySize();
