// Builds what the npm package ships. npm runs it before packing, and when installing from git.
import { buildPackage } from "./lib/package.mjs";

await buildPackage();
