// The manual's examples print what their last comment says.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const root = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8").replaceAll("\r", "");
const blocks = (page, language) =>
  [...page.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map((match) => match[1]);

test("every example in docs/nodes.md runs", () => {
  const programs = blocks(read("docs/nodes.md"), "js");
  assert.equal(programs.length, 6);
  for (const input of programs) {
    const printed = execFileSync(process.execPath, ["--input-type=module"], { input, cwd: root });
    assert.equal(String(printed), input.slice(input.lastIndexOf("; // ") + 5));
  }
});
