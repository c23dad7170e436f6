import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { commandLine, netvet } from "../support/command.mjs";
import { judge, loadCases, parseJsonLines, requestFor } from "../support/conformance.mjs";

const wrapping = (value) => JSON.stringify({ op: "ipwrap", args: { value } });

for (const { file, cases } of loadCases()) {
  test(`conformance: ${file}`, () => {
    const input = cases.map((testCase) => JSON.stringify(requestFor(testCase))).join("\n");
    const replies = parseJsonLines(netvet(["call"], { input }).stdout);
    assert.equal(replies.length, cases.length);
    const faults = cases.flatMap((c, i) => judge(c, replies[i]).map((why) => `${c.id}: ${why}`));
    assert.deepEqual(faults, []);
  });
}

test("the conformance judge fails a host that says yes to everything", () => {
  const content = { result: { findings: [] } };
  for (const testCase of loadCases().flatMap(({ cases }) => cases)) {
    if (testCase.verdict === "reject" || testCase.error) {
      assert.notDeepEqual(judge(testCase, content), [], testCase.id);
    }
  }
});

test("a bad line gets an error reply, a blank one none, and the next is answered", () => {
  const input = `\ufeff${wrapping("::1")}\r\n\nnot json\n{"op":"nope"}\n${wrapping("é".repeat(1e5))}`;
  const { status, stdout } = netvet(["call"], { input });
  const replies = parseJsonLines(stdout).map(({ result, error }) => result ?? error.code);
  assert.deepEqual(replies, ["[::1]", "bad-arguments", "unknown-op", "é".repeat(1e5)]);
  assert.equal(status, 0);
});

test("each reply comes before the next request is sent", async (t) => {
  const child = spawn(...commandLine(["call"]), { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill());
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  for (const address of ["fd00::1", "fd00::2"]) {
    child.stdin.write(`${wrapping(address)}\n`);
    assert.deepEqual(JSON.parse((await replies.next()).value), { result: `[${address}]` });
  }
  child.stdin.end();
  assert.deepEqual(await once(child, "exit"), [0, null]);
});
