import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build, resolveConfig } from "vite";
import { serve } from "../support/browser.mjs";
import { accessibilityViolations, visit } from "./playground.mjs";

async function openDashboard(t) {
  const root = fileURLToPath(new URL("../../examples/dashboard", import.meta.url));
  const outDir = mkdtempSync(join(tmpdir(), "netvet-"));
  t.after(() => rmSync(outDir, { recursive: true }));
  await build({ root, logLevel: "error", build: { outDir } });
  const server = await serve(outDir);
  t.after(server.close);
  return (await visit(t, server.url)).page;
}

test("the dashboard example puts each finding under its own field", async (t) => {
  const page = await openDashboard(t);
  const submit = page.getByRole("button", { name: "Show the manifest" });
  const invalid = () =>
    page.locator("[aria-invalid=true]").evaluateAll((inputs) => inputs.map(({ id }) => id));
  await submit.waitFor();
  assert.deepEqual(await invalid(), []);

  await page.getByLabel("Pod range", { exact: true }).fill("10.100.0.0/16");
  await page.getByLabel("Endpoint port").fill("70000");
  assert.deepEqual(await invalid(), ["pods", "services", "port"]);
  assert.match(await page.locator("#services-findings").innerText(), /10\.100\.0\.0\/16/);
  assert.ok(await submit.isDisabled());
  assert.deepEqual(await accessibilityViolations(page), []);

  await page.locator("netvet-map [data-role=pods]").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("10.200.0.0/16");
  await page.getByLabel("Endpoint port").fill("443");
  await submit.click();
  const [{ spec }] = JSON.parse(await page.locator("pre").innerText()).items;
  assert.deepEqual(spec.clusterNetwork.pods.cidrBlocks, ["10.200.0.0/16"]);
});

test("the dashboard example shows a fault under every field that is party to it", async (t) => {
  const page = await openDashboard(t);
  for (const [field, value, parties] of [
    ["port", "6443x", ["port"]],
    ["host", "192.168.10.300", ["host"]],
    ["host", "10.96.0.5", ["services", "host"]],
    ["pods", "10.244.0.0/28", ["pods"]],
  ]) {
    const input = page.locator(`input#${field}`);
    const healthy = await input.inputValue();
    await input.fill(value);
    const marked = await page
      .locator(".field:has(.error) input")
      .evaluateAll((inputs) => inputs.map(({ id }) => id));
    assert.deepEqual(marked, parties, value);
    await input.fill(healthy);
  }
  assert.equal(await page.locator(".error").count(), 0);
});

test("the dashboard example speaks of its fields, and fits a phone", async (t) => {
  const page = await openDashboard(t);
  await page.setViewportSize({ width: 320, height: 740 });
  await page.getByLabel("Endpoint port").fill("6443x");
  assert.equal(await page.locator("#port-findings").innerText(), "Enter a port from 1 to 65535.");
  await page.getByLabel("Endpoint port").fill("6443");
  await page.locator("input#pods").fill("");
  assert.match(await page.locator("#pods-findings").innerText(), /^Enter a range/);
  await page.locator("input#pods").fill("10.244.0.0/16");
  await page.getByRole("button", { name: "Show the manifest" }).click();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
});

test("the playground and the dashboard can be served side by side", async () => {
  const cacheOf = async (folder) => {
    const root = fileURLToPath(new URL(`../../${folder}`, import.meta.url));
    return (await resolveConfig({ root, logLevel: "error" }, "serve")).cacheDir;
  };
  assert.notEqual(await cacheOf("www"), await cacheOf("examples/dashboard"));
});
