// `npm start`: the playground, on Vite's development server. Arguments go to Vite.
import { VITE } from "./lib/npm.mjs";
import { buildPackage } from "./lib/package.mjs";
import { handOver } from "./lib/process.mjs";

await buildPackage();
handOver(process.execPath, [VITE, "www", ...process.argv.slice(2)]);
