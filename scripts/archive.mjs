// `npm run archive`: this machine's release archive and its checksum, in dist/.
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { notices } from "./lib/notices.mjs";
import { ROOT, run, say } from "./lib/process.mjs";
import { insistOnRelease } from "./lib/profile.mjs";
import { buildProgram, PROGRAM } from "./lib/program.mjs";

/** @type {Record<string, string>} As GitHub's runners call them, since the action asks by that name. */
const SYSTEMS = { darwin: "macos", win32: "windows" };

insistOnRelease();
await buildProgram();

const cwd = dirname(PROGRAM);
const name = `netvet-${SYSTEMS[process.platform] ?? process.platform}-${process.arch}.tar.gz`;
copyFileSync(join(ROOT, "LICENSE"), join(cwd, "LICENSE"));
writeFileSync(join(cwd, "NOTICE"), notices());
run("tar", ["-czf", name, basename(PROGRAM), "LICENSE", "NOTICE"], { cwd });

const sum = createHash("sha256").update(readFileSync(join(cwd, name)));
writeFileSync(join(cwd, `${name}.sha256`), `${sum.digest("hex")}  ${name}\n`);
say(`wrote dist/${name} and its checksum`);
