import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { call, init, validate } from "netvet";
import { HEALTHY, OVERLAPPING } from "../support/specs.mjs";

const MIB = 1024 * 1024;
const PAGE = 65536;
// A low ceiling, so that the module can really run out of memory.
setFlagsFromString(`--wasm-max-mem-pages=${(256 * MIB) / PAGE}`);

let latest;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    latest = this;
  }
};
const memorySize = () => latest.exports.memory.buffer.byteLength;
const padded = (bytes) => Buffer.concat([Buffer.from(`${OVERLAPPING}#`), Buffer.alloc(bytes, "x")]);

test("a failed init does not spoil the next attempt", async () => {
  await assert.rejects(init(Buffer.from("not a module")), WebAssembly.CompileError);
  assert.equal(validate(HEALTHY).valid, true);
  await init();
});

test("after a trap, the next call gets a new instance", (t) => {
  t.mock.method(console, "error", () => {});
  const expected = validate(OVERLAPPING);
  const trapped = latest;
  assert.throws(
    () => validate(padded(300 * MIB)),
    (error) => error.code === "internal" && error.cause instanceof WebAssembly.RuntimeError,
  );
  assert.notEqual(latest, trapped);
  assert.deepEqual(validate(OVERLAPPING), expected);
});

test("`call` turns a trap into an error reply", (t) => {
  t.mock.method(console, "error", () => {});
  const { memory } = latest.exports;
  memory.grow((256 * MIB - memorySize()) / PAGE);
  const request = (value) => JSON.stringify({ op: "ipwrap", args: { value } });
  assert.equal(JSON.parse(call(request("x".repeat(60 * MIB)))).error.code, "internal");
  assert.equal(call(request("::1")), '{"result":"[::1]"}');
});

test("the memory that a huge input took is given up", () => {
  assert.equal(validate(padded(100 * MIB)).summary.errors, 1);
  assert.ok(memorySize() < 16 * MIB);
});

test("100,000 calls do not grow the module's memory or its table of JavaScript values", () => {
  const request = JSON.stringify({ op: "validate", args: { input: OVERLAPPING } });
  const fourCalls = () => {
    validate(OVERLAPPING);
    validate({ input: { apiVersion: "v1", kind: "Node", spec: { podCIDR: "x" } } });
    call(request);
    call("not json");
  };
  const sizes = () =>
    Object.values(latest.exports).map((item) =>
      item instanceof WebAssembly.Table ? item.length : item.buffer?.byteLength,
    );
  for (let round = 0; round < 100; round++) fourCalls();
  const [instance, warm] = [latest, sizes()];
  for (let round = 0; round < 25_000; round++) fourCalls();
  assert.equal(latest, instance);
  assert.deepEqual(sizes(), warm);
});
