// TypeScript written against the release still compiles, whether it imports or requires.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, scratch } from "../support/command.mjs";
import { released } from "./surface.mjs";

const TYPES = released("types.d.ts");
const NAMES = TYPES.match(/(?<=^export type )\w+/gm);

/** What a program hands in, and may write out in full. It only reads the rest. */
const ARGUMENT = /Args$|^(Sources|SourceFile|Options|Input|Reserved|Instance|KubernetesObject)$/;

const PRELUDE = `
import type * as Now from "netvet";
import type * as Then from "./released.js";

type Fits<A extends B, B> = [A, B];
/** A reply's set of words may grow. */
type Open<T> = T extends string ? string : T extends object ? { [K in keyof T]: Open<T[K]> } : T;
/** The words that a type, or one of its fields, can be. */
type Words<T> = T extends string ? T
  : { [K in keyof T & string]-?: \`\${K}=\${Extract<T[K], string>}\` }[keyof T & string];
`;

function checks(name) {
  const [then, now] = [`Then.${name}`, `Now.${name}`];
  const rest = ARGUMENT.test(name)
    ? [`Fits<${then}, ${now}>`]
    : [`Fits<Open<${now}>, Open<${then}>>`, `Fits<Words<${then}>, Words<${now}>>`];
  return `export type ${name} = [Fits<keyof ${then}, keyof ${now}>, ${rest.join(", ")}];`;
}

test("every type keeps its name and fields, and a released consumer compiles", (t) => {
  const program = PRELUDE + NAMES.map(checks).join("\n");
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", skipLibCheck: true };
  const { folder, path } = scratch(t, {
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "released.d.ts": TYPES,
    "fields.mts": program,
    "fields.cts": program,
    "consumer.mts": released("consumer.ts"),
    "node_modules/.keep": "",
  });
  symlinkSync(ROOT, path("node_modules/netvet"));
  symlinkSync(join(ROOT, "node_modules/@codemirror"), path("node_modules/@codemirror"));

  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc], { cwd: folder, encoding: "utf8" });
  assert.equal(status, 0, stdout);
});
