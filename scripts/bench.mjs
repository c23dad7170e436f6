// `npm run bench`: every published figure, beside its peer.
import { buildPackage } from "./lib/package.mjs";
import { handOver } from "./lib/process.mjs";
import { insistOnRelease } from "./lib/profile.mjs";

insistOnRelease();
await buildPackage();
handOver(["benches/run.mjs", ...process.argv.slice(2)]);
