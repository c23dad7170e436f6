// `npm run bench`: every published figure, beside its peer.
import { ensureChromium } from "./lib/browsers.mjs";
import { buildPackage } from "./lib/package.mjs";
import { handOver } from "./lib/process.mjs";
import { insistOnRelease } from "./lib/profile.mjs";
import { buildPlayground } from "./lib/steps.mjs";

insistOnRelease();
await buildPackage();
await ensureChromium();
await buildPlayground();
handOver(["benches/run.mjs", ...process.argv.slice(2)]);
