// The native program and the command under Node give the same bytes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILDS, ROOT, scratch } from "../support/command.mjs";
import { loadCases, parseJsonLines, requestFor } from "../support/conformance.mjs";
import { HOST_BITS, OVERLAPPING } from "../support/specs.mjs";

function run([program, ...start], args, options) {
  const all = { encoding: "latin1", maxBuffer: Infinity, ...options };
  const { status, stdout, stderr } = spawnSync(program, [...start, ...args], all);
  return { status, stdout, stderr };
}

/** The playground's example repositories, and files that a host could read in its own way. */
function folder(t) {
  const made = scratch(t, {
    ".gitignore": "ignored/\n",
    "ignored/kubeadm.yaml": OVERLAPPING,
    "é 😀/kubeadm.yaml": HOST_BITS,
    "wide/kubeadm.yaml": Buffer.from(`\ufeff${HOST_BITS.replaceAll("\n", "\r\n")}`, "utf16le"),
    "latin/kubeadm.yaml": Buffer.from(`# café\n${OVERLAPPING}`, "latin1"),
    "noise.yaml": Buffer.alloc(100, 1),
  });
  cpSync(join(ROOT, "www/src/examples"), made.path("examples"), { recursive: true });
  symlinkSync("loop.yaml", made.path("loop.yaml"));
  symlinkSync("nowhere", made.path("dangling.yaml"));
  return made.folder;
}

function contents(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((file) => join(file.parentPath, file.name));
  return paths
    .sort()
    .map((path) => [path.slice(folder.length), statSync(path).mode, readFileSync(path)]);
}

for (const { file, cases } of loadCases()) {
  test(`on each case of ${file}`, () => {
    const input = Buffer.from(cases.map((one) => `${JSON.stringify(requestFor(one))}\n`).join(""));
    const [native, underNode] = Object.values(BUILDS).map((build) =>
      run(build, ["call"], { input }),
    );
    assert.equal(parseJsonLines(native.stdout).length, cases.length);
    assert.deepEqual(underNode.stdout.split("\n"), native.stdout.split("\n"));
  });
}

for (const [line, status] of [
  [". --color=always", 1],
  [". --format=json", 1],
  [". --format=sarif", 1],
  [". --format=github", 1],
  ["describe .", 1],
  ["allocate examples/flux", 1],
  ["suggest --nodes 50 examples/flux", 0],
  ["fix --unsafe --diff .", 1],
  ["fix .", 1],
  ["baseline .", 0],
  ["loop.yaml", 2],
  ["noise.yaml/below.yaml", 2],
  ["--help", 0],
]) {
  test(`on a folder: netvet ${line}`, (t) => {
    const [native, underNode] = Object.values(BUILDS).map((build) => {
      const cwd = folder(t);
      const env = { PATH: process.env.PATH };
      return { ...run(build, line.split(" "), { cwd, env }), files: contents(cwd) };
    });
    assert.equal(native.status, status, native.stderr);
    assert.deepEqual(underNode, native);
  });
}
