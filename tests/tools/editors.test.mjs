// Each editor is set up with the manual's own words.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { succeed } from "../package/install.mjs";
import { ROOT, scratch } from "../support/command.mjs";
import { HEALTHY, SERVICE } from "../support/specs.mjs";
import { condaTool, installed, npmTool, TOOLS } from "./support.mjs";

const MANUAL = readFileSync(join(ROOT, "docs/editors.md"), "utf8");
const block = (language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(MANUAL)[1];

/** A user who has `netvet` on the path, and `files` in their home. */
function user(t, files) {
  const { folder: HOME, path } = scratch(t, files);
  const PATH = [dirname(npmTool("netvet")), process.env.PATH].join(delimiter);
  return { path, env: { HOME, PATH } };
}

test("Neovim shows a finding in one file after an edit to another, and applies a fix", (t) => {
  const { path, env } = user(t, {
    "init.lua": block("lua"),
    "site/.netvet.yaml": "version: 1\n",
    "site/kubeadm.yaml": HEALTHY,
    "site/apps/web.yaml": SERVICE,
  });
  const args = ["--headless", "-u", path("init.lua"), "-l", join(TOOLS, "neovim.lua")];
  const seen = JSON.parse(succeed(condaTool("nvim"), args, { cwd: path("site"), env }));
  assert.deepEqual(seen.elsewhere, [{ file: "web.yaml", rule: "cluster-ip-unavailable", line: 5 }]);
  assert.deepEqual(seen.here, [{ file: "kubeadm.yaml", rule: "ambiguous-address", line: 4 }]);
  assert.equal(seen.fixed, HEALTHY);
  assert.match(seen.hover, /Pod range.*65,536/s);
});

test("Helix takes the manual's settings, and finds the server", (t) => {
  const { env } = user(t, { ".config/helix/languages.toml": block("toml") });
  for (const language of ["yaml", "hcl"]) {
    const health = succeed(condaTool("hx"), ["--health", language], { env });
    assert.ok(health.includes(npmTool("netvet")), health);
  }
});

test("the VS Code client type-checks, and packages to a .vsix with its library", (t) => {
  const cwd = dirname(installed("editors/vscode/node_modules"));
  succeed(installed("node_modules/.bin/tsc"), [], { cwd });
  const vsix = scratch(t).path("netvet.vsix");
  succeed("npm", ["run", "package", "--", "--out", vsix], { cwd });
  // A zip file holds its entries' names as they are.
  for (const name of ["extension.js", "node_modules/vscode-languageclient/package.json"]) {
    assert.ok(readFileSync(vsix).includes(`extension/${name}`), name);
  }
});
