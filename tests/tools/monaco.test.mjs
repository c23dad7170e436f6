import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { succeed } from "../package/install.mjs";
import { serve } from "../support/browser.mjs";
import { scratch } from "../support/command.mjs";
import { HEALTHY, kubeadm, SERVICE } from "../support/specs.mjs";
import { installed, newPage, TOOLS } from "./support.mjs";

const markers = (page) =>
  page.evaluate(() =>
    monaco.editor.getModelMarkers({ owner: "netvet" }).map((marker) => ({
      level: monaco.MarkerSeverity[marker.severity],
      rule: marker.code,
      text: monaco.editor.getModel(marker.resource).getValueInRange(marker),
      related: marker.relatedInformation?.map(({ resource }) => resource.path),
    })),
  );
const untilMarkers = (page, count) =>
  page.waitForFunction((n) => monaco.editor.getModelMarkers({}).length === n, count);

async function typeOver(page, old, text) {
  await page.evaluate((old) => editor.setSelection(models[0].findMatches(old)[0].range), old);
  await page.keyboard.type(text);
}

test("Monaco's own types fit netvet/monaco", () => {
  const args = ["--ignoreConfig", "--strict", "--noEmit", "--skipLibCheck", "--module", "preserve"];
  succeed(installed("node_modules/.bin/tsc"), [...args, "monaco/main.ts"], { cwd: TOOLS });
});

test("Monaco in Chromium", async (t) => {
  const { folder, path } = scratch(t);
  await build({
    absWorkingDir: TOOLS,
    entryPoints: { main: "monaco/main.ts", worker: "monaco-editor/editor/editor.worker.js" },
    bundle: true,
    format: "esm",
    loader: { ".ttf": "file" },
    outdir: folder,
  });
  copyFileSync(join(TOOLS, "monaco/index.html"), path("index.html"));
  const server = await serve(folder);
  t.after(server.close);
  async function load(t) {
    const page = await newPage(t);
    await page.goto(server.url);
    await page.waitForFunction("window.openFiles");
    return page;
  }
  async function open(t, ...files) {
    const page = await load(t);
    await page.evaluate((files) => openFiles(files), files);
    return page;
  }

  await t.test("an edit raises a finding, and its quick fix clears it", async (t) => {
    const windows = HEALTHY.replaceAll("\n", " # 😀\r\n");
    const page = await open(t, ["", windows]);
    await typeOver(page, "0.0/16", "0.1/16");
    await page.waitForFunction(() =>
      monaco.editor.getModelMarkers({})[0]?.message.includes("0.1/16"),
    );
    assert.deepEqual(await markers(page), [
      { level: "Warning", rule: "ambiguous-address", text: "10.244.0.1/16", related: [] },
    ]);

    await page.keyboard.press("ControlOrMeta+.");
    await page.locator(".action-widget").getByText("10.244.0.0/16").waitFor();
    await page.keyboard.press("Enter");
    await untilMarkers(page, 0);
    assert.equal(await page.evaluate(() => editor.getValue()), windows);
  });

  await t.test("a hover gives a range's role, size and cluster", async (t) => {
    const page = await open(t, ["kubeadm.yaml", `${HEALTHY}clusterName: orchard\n`]);
    await page.evaluate(async () => {
      await attachment.check();
      editor.setPosition({ lineNumber: 4, column: 16 });
      editor.trigger("test", "editor.action.showHover");
    });
    const hover = page.locator(".monaco-hover", { hasText: "Pod range" });
    assert.match(await hover.innerText(), /orchard.*65,536/s);
  });

  await t.test("a finding in another model has its related place, until disposal", async (t) => {
    const page = await open(t, ["kubeadm.yaml", HEALTHY], ["web.yaml", SERVICE]);
    await page.evaluate((text) => editor.setValue(text), kubeadm("10.244.0.0/16", "10.200.0.0/16"));
    await untilMarkers(page, 2);
    const [hint, finding] = await markers(page);
    assert.deepEqual([hint.level, hint.text], ["Hint", "10.200.0.0/16"]);
    assert.deepEqual([finding.text, finding.related], ["10.96.0.80", ["/kubeadm.yaml"]]);
    await page.evaluate(() => attachment.dispose());
    assert.deepEqual(await markers(page), []);
  });

  await t.test("a check that fails does not look like a pass", async (t) => {
    const page = await load(t);
    await page.evaluate(() => openFiles([["", "a: 1"]], () => Promise.reject(new Error("gone"))));
    await untilMarkers(page, 1);
    assert.match(await page.evaluate(() => monaco.editor.getModelMarkers({})[0].message), /gone/);
  });
});
