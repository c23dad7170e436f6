// Builds what the npm package ships. npm runs it before packing, and when installing from git.
import { unlinkTemporaryClone } from "./lib/global-install.mjs";
import { buildCommand, buildDocuments, buildPackage } from "./lib/package.mjs";
import { insistOnRelease } from "./lib/profile.mjs";

insistOnRelease();
await buildPackage();
await buildDocuments();
await buildCommand();
unlinkTemporaryClone();
