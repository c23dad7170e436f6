// The hosts that scripts/ci-engines.sh builds, each as a function from requests to replies.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const fromRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const MODULE = fromRoot("pkg/wasm/netvet_bg.wasm");
export const SERVER_MODULE = fromRoot("dist/netvet-server.wasm");
export const POLICY = fromRoot("dist/netvet-kubewarden.wasm");

export function built(path) {
  assert(existsSync(fromRoot(path)), `${path} is missing: run scripts/ci-engines.sh`);
  return fromRoot(path);
}

const lineByLine =
  (program, ...args) =>
  (requests) => {
    const options = { input: `${requests.join("\n")}\n`, encoding: "utf8", maxBuffer: 1 << 30 };
    const { status, stdout, stderr } = spawnSync(built(program), args, options);
    assert.equal(status, 0, `${program}: ${stderr}`);
    const replies = stdout.split("\n").slice(0, -1);
    assert.equal(replies.length, requests.length);
    return replies;
  };

export const native = lineByLine("target/debug/examples/call");
export const wazero = lineByLine("target/engines/wazero", MODULE);
export const wasmtime = lineByLine(
  "target/engines/python/bin/python",
  fromRoot("examples/wasmtime/call.py"),
  MODULE,
);

/** Takes `[operation, payload]` pairs, where a payload is text or a value; gives parsed replies. */
export function wapc(calls) {
  const text = (payload) => (typeof payload === "string" ? payload : JSON.stringify(payload));
  const lines = calls.map(([operation, payload]) => `${operation} ${text(payload)}`);
  const host = lineByLine("tests/hosts/wapc-host/target/debug/wapc-host", POLICY);
  return host(lines).map((reply) => JSON.parse(reply));
}
