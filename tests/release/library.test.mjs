// A program written against the release keeps working. Additions fail nothing here.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT } from "../support/command.mjs";
import { OVERLAPPING } from "./inputs.mjs";
import { exportsOf, released, replyFields, ruleIds, scripts, throughCall } from "./surface.mjs";

const netvet = await import("netvet");
const require = createRequire(import.meta.url);
const surface = JSON.parse(released("surface.json"));
const lost = (then, now) => then.filter((name) => !now.includes(name));

for (const [entry, names] of Object.entries(surface.exports)) {
  test(`${entry} keeps its exports, for import and for require`, async () => {
    assert.deepEqual(lost(names, exportsOf(await import(entry))), []);
    assert.deepEqual(lost(names, exportsOf(require(entry))), []);
  });
}

test("every rule id, npm script and the command's name remain", () => {
  assert.deepEqual(lost(surface.rules, ruleIds()), []);
  assert.deepEqual(lost(surface.scripts, scripts()), []);
  assert.equal(require("netvet/package.json").bin.netvet, "pkg/bin/netvet.cjs");
});

const DOORS = {
  call: throughCall,
  import: (op, args) => netvet[op](args),
  require: (op, args) => require("netvet")[op](args),
};

for (const [op, then] of Object.entries(surface.replies)) {
  test(`${op} takes the same arguments, and keeps each field and its type`, () => {
    const pathOf = (field) => field.split(": ")[0];
    const paths = then.map(pathOf);
    for (const [door, answer] of Object.entries(DOORS)) {
      const now = replyFields(op, answer).filter((field) => paths.includes(pathOf(field)));
      assert.deepEqual(now, then, `through ${door}`);
    }
  });
}

test("bare text and bytes stand for { input }", () => {
  for (const op of ["validate", "fix", "describe", "allocate"]) {
    const expected = netvet[op]({ input: OVERLAPPING });
    assert.deepEqual(netvet[op](OVERLAPPING), expected);
    assert.deepEqual(netvet[op](Buffer.from(OVERLAPPING)), expected);
  }
});

test("errors keep their codes", () => {
  const reply = (op, args) => JSON.parse(netvet.call(JSON.stringify({ op, args })));
  assert.equal(reply("no-such-operation", {}).error.code, "unknown-op");
  for (const [code, op, args] of [
    ["bad-arguments", "validate", { input: "", misspelt: true }],
    ["bad-arguments", "suggest", { nodes: "many" }],
    ["bad-arguments", "settings", { input: "version: 999" }],
    ["refused", "nodeAddresses", { nodeIP: "192.168.0.7", addresses: [] }],
    ["limit", "validate", { input: `${OVERLAPPING}more: ${"[".repeat(10_000)}` }],
  ]) {
    const { error } = reply(op, args);
    assert.deepEqual([error?.code, typeof error?.message], [code, "string"]);
    assert.throws(
      () => netvet[op](args),
      (thrown) => thrown instanceof netvet.NetvetError && thrown.code === code,
    );
  }
});

test("the module keeps its path and its plain ABI", () => {
  const path = require.resolve("netvet/pkg/wasm/netvet_bg.wasm");
  assert.equal(path, join(ROOT, "pkg/wasm/netvet_bg.wasm"));

  const module = new WebAssembly.Module(readFileSync(path));
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] = { ...imports[from], [name]: () => assert.fail(`called the import ${name}`) };
  }
  const { memory, netvet_alloc, netvet_call, netvet_free } = new WebAssembly.Instance(
    module,
    imports,
  ).exports;

  const request = Buffer.from('{"op":"ipwrap","args":{"value":"fd00::1"}}');
  const at = netvet_alloc(request.length);
  request.copy(Buffer.from(memory.buffer, at));
  const packed = netvet_call(at, request.length);
  const reply = [Number(packed >> 32n), Number(BigInt.asUintN(32, packed))];
  assert.equal(Buffer.from(memory.buffer, ...reply).toString(), '{"result":"[fd00::1]"}');
  netvet_free(at, request.length);
  netvet_free(...reply);
});
