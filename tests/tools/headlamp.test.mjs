// The example plugin, built by Headlamp's tool and run by Headlamp's front end. The back end is made up.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { succeed } from "../package/install.mjs";
import { serve } from "../support/browser.mjs";
import { scratch } from "../support/command.mjs";
import { HEALTHY, node } from "../support/specs.mjs";
import { installed, newPage, TOOLS } from "./support.mjs";

const PLUGIN = dirname(installed("examples/headlamp/node_modules"));

/** As the API server gives it: only the list states a kind. */
const list = (kind, objects) => ({
  apiVersion: "v1",
  kind: `${kind}List`,
  items: objects.map(({ apiVersion: _, kind: __, ...item }) => item),
});
const KUBEADM = {
  metadata: { name: "kubeadm-config", namespace: "kube-system" },
  data: { ClusterConfiguration: HEALTHY },
};
const CLUSTER = {
  "/version": { gitVersion: "v1.34.3-eks-a1b2c3" },
  "/api/v1/nodes": list("Node", [node("a", "10.244.0.0/24"), node("stray", "10.9.0.0/24")]),
  "/api/v1/namespaces/kube-system/configmaps": list("ConfigMap", [KUBEADM]),
};
const FORBIDDEN = "/api/v1/services";

/** Leaves out pictures and other pages' heavy libraries, and drops a query that only Vite understands. */
const withoutAssets = {
  name: "without-assets",
  setup({ onResolve, onLoad }) {
    const filter = /\?\w+$|\.(svg|css)$|^monaco-editor|swagger-parser|^elkjs/;
    onResolve({ filter }, ({ path }) => ({ path, namespace: "asset" }));
    onLoad({ filter: /./, namespace: "asset" }, () => ({
      contents: "module.exports = () => null",
    }));
    onLoad({ filter: /i18n.config\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("?import=default", ""),
    }));
  },
};

async function serveHeadlamp(t) {
  const read = (name) => readFileSync(join(PLUGIN, name));
  const { folder, path } = scratch(t, {
    "c/orchard/netvet/index.html":
      '<!doctype html><meta charset="utf-8"><script type="module" src="/host.js"></script>',
    plugins: JSON.stringify([{ name: "netvet", path: "netvet", type: "user" }]),
    "netvet/main.js": read("dist/main.js"),
    "netvet/package.json": read("package.json"),
  });
  const contents = readFileSync(join(TOOLS, "headlamp/host.jsx"));
  await build({
    stdin: { contents, loader: "jsx", resolveDir: PLUGIN },
    bundle: true,
    format: "esm",
    jsx: "automatic",
    define: { "import.meta.env": "{}", global: "globalThis" },
    plugins: [withoutAssets],
    outfile: path("host.js"),
    logLevel: "error",
  });
  const server = await serve(folder);
  t.after(server.close);
  return server.url;
}

test("the Headlamp plugin builds to one script, checks the cluster and draws its map", async (t) => {
  succeed("npm", ["run", "tsc"], { cwd: PLUGIN });
  succeed("npm", ["run", "build"], { cwd: PLUGIN });
  assert.deepEqual(readdirSync(join(PLUGIN, "dist")), ["main.js"]);

  const url = await serveHeadlamp(t);
  const page = await newPage(t);
  // Headlamp fetches its icons from the internet.
  await page.route(
    ({ href }) => !href.startsWith(url),
    (route) => route.abort(),
  );
  await page.route("**/clusters/orchard/**", (route) => {
    const path = new URL(route.request().url()).pathname.replace("/clusters/orchard", "");
    const refusal = { status: path === FORBIDDEN ? 403 : 404, json: { message: "no" } };
    return route.fulfill(CLUSTER[path] ? { json: CLUSTER[path] } : refusal);
  });
  await page.goto(`${url}c/orchard/netvet/`);

  await page.locator("netvet-map").getByText("10.244.0.0/16").first().waitFor();
  const [unread, finding, ...others] = await page.locator(".MuiAlert-root").allInnerTexts();
  assert.match(unread, /^Not checked: Services/);
  assert.match(finding, /10\.9\.0\.0\/24.*stray/s);
  assert.deepEqual(others, []);
});
