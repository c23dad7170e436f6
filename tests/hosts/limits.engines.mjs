// Both examples cap the module's memory at 1 GB, and keep one instance for all their input.
import assert from "node:assert/strict";
import { test } from "node:test";
import { wasmtime, wazero } from "./support/programs.mjs";

const SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n";

function aliasBomb() {
  const level = (n) => `a${n + 1}: &a${n + 1} [${Array(10).fill(`*a${n}`)}]\n`;
  const levels = Array.from({ length: 12 }, (_, n) => level(n)).join("");
  return `${SERVICE}a0: &a0 10.0.0.1\n${levels}spec: {externalIPs: *a12}\n`;
}

const EXCESSES = {
  "an alias bomb": { input: aliasBomb() },
  "100,000 open brackets": { input: "[".repeat(100_000) },
  "100,000 open brackets in YAML": { input: `${SERVICE}spec: ${"[".repeat(100_000)}` },
  "a vast host range": { name: "hosts.ini", input: "[kube_node]\nnode[1:99999999]\n" },
};

for (const [name, host] of Object.entries({ Wasmtime: wasmtime, wazero })) {
  test(`${name} refuses input past a limit, and the next call works`, async (t) => {
    const calls = Object.values(EXCESSES).flatMap((args) => [args, { input: SERVICE }]);
    const replies = host(calls.map((args) => JSON.stringify({ op: "validate", args })));
    for (const excess of Object.keys(EXCESSES)) {
      const [refusal, next] = replies.splice(0, 2);
      await t.test(excess, () => {
        assert.equal(JSON.parse(refusal).error?.code, "limit", refusal.slice(0, 500));
        assert.equal(JSON.parse(next).result.summary.checked, 1);
      });
    }
  });
}
