// `npm run vet -- ARGS`: the command, built from this checkout.
import { join } from "node:path";
import { buildPackage } from "./lib/package.mjs";
import { handOver, ROOT } from "./lib/process.mjs";

await buildPackage();
// npm moves to the project's root, but the user's paths start from where they typed them.
const cwd = process.env.npm_lifecycle_event === "vet" ? process.env.INIT_CWD : undefined;
handOver([join(ROOT, "pkg/bin/netvet.cjs"), ...process.argv.slice(2)], cwd ?? process.cwd());
