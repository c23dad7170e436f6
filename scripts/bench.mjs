// `npm run bench [-- PART...]`: every published figure, beside its peer.
import { buildDocuments, buildPackage } from "./lib/package.mjs";
import { handOver } from "./lib/process.mjs";
import { insistOnRelease } from "./lib/profile.mjs";

insistOnRelease();
await buildPackage();
await buildDocuments();
handOver(["benches/run.mjs", ...process.argv.slice(2)]);
