// `npm run vet -- ARGS`: the native program, built from this checkout.
import { handOver } from "./lib/process.mjs";
import { buildProgram, PROGRAM } from "./lib/program.mjs";

await buildProgram();
// npm moves to the project's root, but the user's paths start from where they typed them.
const cwd = process.env.npm_lifecycle_event === "vet" ? process.env.INIT_CWD : undefined;
handOver(PROGRAM, process.argv.slice(2), cwd ?? process.cwd());
