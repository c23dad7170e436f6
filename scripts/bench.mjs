// `npm run bench [-- PART...]`: every published figure, beside its peer.
import { buildCommand, buildDocuments, buildPackage } from "./lib/package.mjs";
import { handOver } from "./lib/process.mjs";
import { insistOnRelease } from "./lib/profile.mjs";
import { buildProgram } from "./lib/program.mjs";

insistOnRelease();
await buildPackage();
await buildDocuments();
await buildCommand();
await buildProgram();
handOver(process.execPath, ["benches/run.mjs", ...process.argv.slice(2)]);
