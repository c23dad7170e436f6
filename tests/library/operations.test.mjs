import assert from "node:assert/strict";
import { once } from "node:events";
import { createRequire } from "node:module";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import * as netvet from "netvet";
import { loadCases, requestFor } from "../support/conformance.mjs";
import { HEALTHY, HOST_BITS, node, OVERLAPPING } from "../support/specs.mjs";

const { call, NetvetError, validate } = netvet;
const require = createRequire(import.meta.url);

function replyOf({ op, args }) {
  try {
    return { result: Reflect.get(netvet, op)(args) };
  } catch (error) {
    assert.ok(error instanceof NetvetError);
    return { error: { code: error.code } };
  }
}

test("each function gives, as plain objects, what `call` gives as JSON", () => {
  const requests = [
    ...loadCases().flatMap(({ cases }) => cases.map(requestFor)),
    { op: "fix", args: { input: HOST_BITS } },
    { op: "describe", args: { input: OVERLAPPING } },
    { op: "files", args: { name: "a.yaml", input: OVERLAPPING } },
    { op: "inventory", args: { input: HEALTHY, find: "10.244.0.1" } },
    { op: "free", args: { input: HEALTHY, within: "10.0.0.0/8", size: 16 } },
    { op: "suggest", args: { nodes: 100 } },
    { op: "admit", args: { request: { uid: "1", operation: "CREATE", object: node("a", "x") } } },
    { op: "settings", args: { input: "version: 1\nrules: {range-overlap: note}" } },
    { op: "rules", args: {} },
    { op: "baseline", args: { input: OVERLAPPING } },
    { op: "lookups", args: { request: { uid: "1", operation: "CREATE", object: node("a", "x") } } },
    { op: "paths", args: { found: ["a.yaml", "b.png"] } },
  ];
  for (const request of requests) {
    const { result, error } = JSON.parse(call(JSON.stringify(request)));
    assert.deepEqual(replyOf(request), error ? { error: { code: error.code } } : { result });
  }
  const operations = Object.keys(netvet).filter((name) => !/^(init|call|NetvetError)$/.test(name));
  assert.deepEqual([...new Set(requests.map(({ op }) => op))].sort(), operations);
});

test("bare text and bytes mean { input }", () => {
  const report = validate({ input: OVERLAPPING });
  assert.equal(report.findings[0].rule, "range-overlap");
  assert.deepEqual(validate(OVERLAPPING), report);
  assert.deepEqual(validate(Buffer.from(OVERLAPPING)), report);
  assert.equal(netvet.fix(HOST_BITS).files[0].text, HEALTHY);
});

test("long text crosses whole, however much of it is not ASCII", () => {
  for (const comment of ["x".repeat(5000), `${"x".repeat(5000)}é😀`, "é😀".repeat(2000)]) {
    const input = `# ${comment}\n${HOST_BITS}`;
    assert.equal(netvet.fix(input).files[0].text, `# ${comment}\n${HEALTHY}`);
  }
});

test("a parsed object's finding has segments and no span", () => {
  const [finding] = validate({ input: [node("a", "10.0.0.0/33")] }).findings;
  assert.ok(finding.segments.includes("spec"));
  assert.equal(finding.span, undefined);
});

test("bad arguments are a NetvetError, and the next call works", () => {
  const cyclic = {};
  cyclic.self = cyclic;
  for (const args of [undefined, null, 7, { inptu: "" }, { input: cyclic }, { input: { a: 1n } }]) {
    assert.throws(() => validate(args), { name: "NetvetError", code: "bad-arguments" });
  }
  assert.equal(JSON.parse(call({ op: "rules" })).error.code, "bad-arguments");
  assert.equal(validate(HEALTHY).valid, true);
});

test("`require` gives the same library", () => {
  assert.deepEqual(Object.keys(require("netvet")).sort(), Object.keys(netvet));
  assert.deepEqual(require("netvet").validate(OVERLAPPING), validate(OVERLAPPING));
  assert.equal(require("netvet/encoding").decode(Buffer.of(0xe9)).text, "é");
});

test("it runs in a worker thread, with init", async () => {
  const source = `import { parentPort, workerData } from "node:worker_threads";
    import { init, validate } from ${JSON.stringify(import.meta.resolve("netvet"))};
    await Promise.all([init(), init()]);
    parentPort.postMessage(validate(workerData));`;
  const url = new URL(`data:text/javascript,${encodeURIComponent(source)}`);
  const [report] = await once(new Worker(url, { workerData: OVERLAPPING }), "message");
  assert.deepEqual(report, validate(OVERLAPPING));
});
