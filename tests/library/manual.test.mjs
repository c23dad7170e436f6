// The examples in the manual print what it says they do.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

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

test("the README shows what the command prints for its repository", () => {
  const page = read("README.md");
  const cwd = new URL(/\[this one\]\((.+?)\)/.exec(page)[1], root);
  const command = fileURLToPath(new URL("pkg/bin/netvet.cjs", root));
  const { stdout } = spawnSync(process.execPath, [command, "."], { cwd });
  const [start, end] = blocks(page, "console")[0].split("...\n");
  const printed = `$ netvet .\n${stdout}`;
  assert.deepEqual([printed.slice(0, start.length), printed.slice(-end.length)], [start, end]);
});
