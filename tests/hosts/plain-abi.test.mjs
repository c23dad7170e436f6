// The browser's file with none of its JavaScript, as any other host sees it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { admissionRequest, admitCall, cluster, SETTINGS } from "./support/admission.mjs";
import { MODULE } from "./support/programs.mjs";

const module = new WebAssembly.Module(readFileSync(MODULE));

function instantiate() {
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] = { ...imports[from], [name]: () => assert.fail(`called the import ${name}`) };
  }
  const { exports } = new WebAssembly.Instance(module, imports);
  const view = (at, length) => Buffer.from(exports.memory.buffer, at, length);

  function call(request) {
    const bytes = Buffer.from(request);
    const requestAt = exports.netvet_alloc(bytes.length);
    bytes.copy(view(requestAt, bytes.length));
    const packed = exports.netvet_call(requestAt, bytes.length);
    const reply = [Number(packed >> 32n), Number(BigInt.asUintN(32, packed))];
    const text = view(...reply).toString();
    exports.netvet_free(requestAt, bytes.length);
    exports.netvet_free(...reply);
    return JSON.parse(text);
  }
  return { call, memory: exports.memory };
}

test("it imports only functions, so a host can link them all as traps", () => {
  const others = WebAssembly.Module.imports(module).filter(({ kind }) => kind !== "function");
  assert.deepEqual(others, []);
});

test("a request that is empty, not JSON or not UTF-8 gets an error reply", () => {
  const { call } = instantiate();
  for (const request of ["", "{", [0x22, 0xff, 0x22]]) {
    assert.equal(call(request).error.code, "bad-arguments");
  }
});

test("10,000 admission requests leave memory as it was", () => {
  const { call, memory } = instantiate();
  const admit = (n) => {
    const request = admissionRequest(cluster([`10.${20 + (n % 2)}.0.0/16`]));
    const { result } = call(JSON.stringify(admitCall({ request, settings: SETTINGS })));
    assert.equal(result.allowed, n % 2 === 1);
  };
  admit(0);
  admit(1);
  const before = memory.buffer.byteLength;
  for (let n = 0; n < 10_000; n++) admit(n);
  assert.equal(memory.buffer.byteLength, before);
});
