import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { build } from "esbuild";
import { succeed } from "../package/install.mjs";
import { serve } from "../support/browser.mjs";
import { scratch } from "../support/command.mjs";
import { OVERLAPPING } from "../support/specs.mjs";
import { newPage, TOOLS } from "./support.mjs";

const IMPORTS = {
  import: 'import { init, validate } from "netvet"; import "netvet/map";',
  require: 'const { init, validate } = require("netvet"); require("netvet/map");',
  "netvet/inline": 'import { init, validate } from "netvet/inline";',
  "netvet/documents": 'import { init, validate } from "netvet/documents";',
  "netvet/documents, required": 'const { init, validate } = require("netvet/documents");',
};
const USE = `init().then(() => console.log(validate(${JSON.stringify(OVERLAPPING)}).findings[0].rule));`;
/** How a WebAssembly module starts, in Base64. */
const MODULE_START = /AGFzbQEAAAA/g;

/** One script, in a folder with no node_modules to fall back on. */
async function bundle(t, imports, options) {
  const { folder, path } = scratch(t);
  const outfile = path(options.format === "cjs" ? "main.cjs" : "main.mjs");
  const stdin = { contents: imports + USE, resolveDir: TOOLS };
  const { warnings } = await build({ stdin, bundle: true, outfile, ...options });
  assert.deepEqual(warnings, []);
  assert.equal(readFileSync(outfile, "utf8").match(MODULE_START).length, 1);
  return { folder, path, outfile };
}

for (const [how, imports] of Object.entries(IMPORTS)) {
  test(`esbuild for Node, by ${how}`, async (t) => {
    for (const format of ["cjs", "esm"]) {
      const { outfile } = await bundle(t, imports, { platform: "node", format });
      assert.equal(succeed(process.execPath, [outfile]), "range-overlap\n");
    }
  });

  test(`esbuild for the browser, by ${how}`, async (t) => {
    const { folder, path } = await bundle(t, imports, { platform: "browser", minify: true });
    const html = '<link rel="icon" href="data:,"><script src="main.mjs"></script>';
    writeFileSync(path("index.html"), html);
    const server = await serve(folder);
    t.after(server.close);
    const page = await newPage(t);
    const [message] = await Promise.all([page.waitForEvent("console"), page.goto(server.url)]);
    assert.equal(message.text(), "range-overlap");
  });
}
