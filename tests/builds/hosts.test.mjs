// What each build's host must do by itself.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, watch } from "node:fs";
import { test } from "node:test";
import { BUILDS, scratch, UNDER_NODE } from "../support/command.mjs";
import { HEALTHY, HOST_BITS } from "../support/specs.mjs";

/** Node leaves a pipe non-blocking once it has made a stream of it, and its child inherits that. */
const NON_BLOCKING = `process.stdin; process.stdout;
  const [program, ...args] = process.argv.slice(1);
  const child = require("node:child_process").spawn("sh", ["-c", 'exec "$@" <&3 >&4', "sh", program, ...args], {
    stdio: ["ignore", "ignore", 2, 0, 1],
  });
  child.on("exit", (status) => process.exit(status));`;

for (const [name, [program, ...start]] of Object.entries(BUILDS)) {
  test(`${name}: an interrupted fix changes every file, and leaves no other`, async (t) => {
    const names = Array.from({ length: 300 }, (_, index) => `${index}.yaml`).sort();
    const { folder, path } = scratch(t, Object.fromEntries(names.map((name) => [name, HOST_BITS])));
    const child = spawn(program, [...start, "fix", "."], { cwd: folder, stdio: "ignore" });
    const watcher = watch(folder, () => {
      watcher.close();
      child.kill("SIGINT");
    });
    assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
    assert.deepEqual(readdirSync(folder).sort(), names);
    for (const name of names) assert.equal(readFileSync(path(name), "utf8"), HEALTHY);
  });

  test(`${name}: input that comes late and a long reply pass through non-blocking pipes`, async () => {
    const child = spawn(process.execPath, ["-e", NON_BLOCKING, program, ...start, "call"]);
    const value = "x".repeat(1 << 20);
    const request = `${JSON.stringify({ op: "ipwrap", args: { value } })}\n`;
    let output = "";
    child.stdin.write(request);
    child.stdout.once("data", () => setTimeout(() => child.stdin.end(request), 200));
    child.stdout.on("data", (chunk) => (output += chunk));
    assert.deepEqual(await once(child, "close"), [0, null]);
    assert.equal(output, `${JSON.stringify({ result: value })}\n`.repeat(2));
  });
}

test("under Node, a trap is exit status 2 and no verdict", (t) => {
  const { folder: cwd } = scratch(t, { "a.yaml": `${HEALTHY}# ${"x".repeat(20e6)}` });
  const [node, command] = UNDER_NODE;
  const args = ["--wasm-max-mem-pages=200", command, "a.yaml"];
  const { status, stdout, stderr } = spawnSync(node, args, { cwd, encoding: "utf8" });
  assert.match(stderr, /this is a bug in netvet.*RuntimeError/);
  assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
});
