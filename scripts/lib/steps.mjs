// The builds that come after the npm package.
import { VITE } from "./npm.mjs";
import { run } from "./process.mjs";

export const buildEngines = () => run(process.execPath, ["scripts/build-engines.mjs"]);

export const buildPlayground = () => run(process.execPath, [VITE, "build", "www"]);
