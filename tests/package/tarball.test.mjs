import assert from "node:assert/strict";
import {
  cpSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import * as vite from "vite";
import webpack from "webpack";
import { CEILINGS, gzippedSize, LEAN_MODULE_TODAY } from "../../scripts/lib/size.mjs";
import { launchBrowser, serve } from "../support/browser.mjs";
import { ROOT, scratch } from "../support/command.mjs";
import { assertCommandWorks, install, succeed, USER_ENV } from "./install.mjs";

const REPORT = "not-initialized, then refused by kube-apiserver";
const tool = (name) => join(ROOT, "node_modules/.bin", name);
const pageWith = (scripts) => `<!doctype html><link rel="icon" href="data:,">${scripts}`;

/** The sizes of the WebAssembly files that a bundler wrote. */
const modulesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".wasm"))
    .map((name) => statSync(join(folder, name)).size);

/** A PATH with Node and npm, and so no Rust. */
function pathWithoutRust(t) {
  const { folder, path } = scratch(t);
  symlinkSync(process.execPath, path("node"));
  symlinkSync(succeed("sh", ["-c", "command -v npm"]).trim(), path("npm"));
  return folder;
}

async function titleOf(browser, url) {
  const page = await browser.newPage();
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  await Promise.race([failure, page.goto(url).then(() => page.waitForFunction("document.title"))]);
  return page.title();
}

test("the packed tarball, installed with no Rust", async (t) => {
  const { folder: cwd, path } = scratch(t);
  const project = { cwd, env: { ...USER_ENV, PATH: pathWithoutRust(t) } };
  succeed("npm", ["pack", "--pack-destination", cwd], { cwd: ROOT });
  const tarball = path(readdirSync(cwd)[0]);
  install(tarball, project);
  cpSync(new URL("consumer", import.meta.url), cwd, { recursive: true });

  const browser = await launchBrowser();
  t.after(() => browser.close());
  async function titleServedFrom(folder, page = "") {
    const server = await serve(folder, { base: "/sub/path/" });
    t.after(server.close);
    return titleOf(browser, server.url + page);
  }

  await t.test("brings no other package, and no path of the machine that built it", () => {
    const installed = readdirSync(path("node_modules")).filter((name) => !name.startsWith("."));
    assert.deepEqual(installed, ["netvet"]);
    const entries = readdirSync(path("node_modules/netvet"), {
      recursive: true,
      withFileTypes: true,
    });
    for (const entry of entries.filter((entry) => entry.isFile())) {
      const content = readFileSync(join(entry.parentPath, entry.name));
      for (const local of [ROOT, `${homedir()}/.`]) assert.ok(!content.includes(local), entry.name);
    }
  });

  const [lean, whole] = CEILINGS;
  const weighsAtMost = (module, bytes) => () => {
    const size = gzippedSize(path(`node_modules/netvet/${module.path}`));
    assert.ok(size <= bytes, `it is ${size} bytes gzipped`);
  };
  await t.test("holds the whole module to its ceiling", weighsAtMost(whole, whole.ceiling));
  const todo = "missed: see docs/performance.md";
  await t.test("holds the lean module to its ceiling", { todo }, weighsAtMost(lean, lean.ceiling));
  await t.test("lets the lean module grow no further", weighsAtMost(lean, LEAN_MODULE_TODAY));

  await t.test("runs the command", () => assertCommandWorks(project));

  await t.test("loads in Node by import and by require", () => {
    const use = `.ipwrap({ value: "::1" }))`;
    for (const entry of [
      "netvet",
      "netvet/inline",
      "netvet/documents",
      "netvet/documents/inline",
    ]) {
      for (const args of [
        ["--input-type=module", "-e", `console.log((await import("${entry}"))${use}`],
        ["--input-type=commonjs", "-e", `console.log(require("${entry}")${use}`],
      ]) {
        assert.equal(succeed("node", args, project), "[::1]\n");
      }
    }
  });

  await t.test("type-checks under tsc --strict, with neither DOM nor Node types", () => {
    cpSync(path("typed.ts"), path("typed-require.cts"));
    const strict = ["--strict", "--noEmit", "--lib", "es2022", "typed.ts"];
    succeed(tool("tsc"), [...strict, "--module", "node16", "typed-require.cts"], project);
    succeed(tool("tsc"), [...strict, "--module", "preserve"], project);
  });

  await t.test("types the map without React, and in JSX with it", (t) => {
    const strict = ["--strict", "--noEmit", "--module", "preserve", "--jsx", "react-jsx"];
    succeed(tool("tsc"), [...strict, "map.ts"], project);
    symlinkSync(join(ROOT, "node_modules/@types"), path("node_modules/@types"));
    t.after(() => unlinkSync(path("node_modules/@types")));
    for (const file of ["map-jsx.tsx", "map-own-jsx.tsx"]) {
      succeed(tool("tsc"), [...strict, file], project);
    }
  });

  writeFileSync(path("index.html"), pageWith('<script type="module" src="main.js"></script>'));

  const consumer = readFileSync(path("report.js"), "utf8");
  for (const [entry, folder] of Object.entries({
    netvet: "pkg",
    "netvet/documents": "pkg/documents",
  })) {
    writeFileSync(path("report.js"), consumer.replace('"netvet"', `"${entry}"`));
    const module = statSync(path(`node_modules/netvet/${folder}/wasm/netvet_bg.wasm`)).size;

    await t.test(`${entry} runs from a Vite build, on the page and in a worker`, async () => {
      await vite.build({ root: cwd, base: "./", logLevel: "warn", build: { outDir: "by-vite" } });
      assert.deepEqual(modulesIn(path("by-vite/assets")), [module]);
      assert.equal(await titleServedFrom(path("by-vite")), `${REPORT}; ${REPORT}`);
    });

    await t.test(`${entry} is inlined once in a library that Vite builds`, async () => {
      const build = { write: false, lib: { entry: "report.js", formats: ["es"] } };
      const [{ output }] = await vite.build({ root: cwd, logLevel: "warn", build });
      // How a WebAssembly module starts, in Base64.
      assert.equal(output[0].code.match(/AGFzbQEAAAA/g).length, 1);
    });

    await t.test(`${entry} runs from Vite's development server`, async (t) => {
      const server = await vite.createServer({ root: cwd, logLevel: "warn", server: { port: 0 } });
      t.after(() => server.close());
      await server.listen();
      assert.equal(await titleOf(browser, server.resolvedUrls.local[0]), `${REPORT}; ${REPORT}`);
    });

    await t.test(`${entry} runs from a webpack build, on the page and in a worker`, async () => {
      const output = { path: path("by-webpack"), clean: true };
      const config = {
        mode: "production",
        context: cwd,
        entry: "./main.js",
        output,
        performance: false,
      };
      const stats = await promisify(webpack)(config);
      assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString("errors-warnings"));
      assert.deepEqual(modulesIn(output.path), [module]);
      writeFileSync(join(output.path, "index.html"), pageWith('<script src="main.js"></script>'));
      assert.equal(await titleServedFrom(output.path), `${REPORT}; ${REPORT}`);
    });

    await t.test(`${entry} runs from a plain module script`, async () => {
      const scripts = `
      <script type="importmap">{"imports": {"${entry}": "./node_modules/netvet/${folder}/index.js"}}</script>
      <script type="module">import { report } from "./report.js"; document.title = await report()</script>`;
      writeFileSync(path("plain.html"), pageWith(scripts));
      assert.equal(await titleServedFrom(cwd, "plain.html"), REPORT);
    });
  }

  await t.test("passes publint", () => void succeed(tool("publint"), ["run", "--strict", tarball]));

  await t.test("passes attw", () => void succeed(tool("attw"), [tarball]));
});
