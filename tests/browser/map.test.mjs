import assert from "node:assert/strict";
import { test } from "node:test";
import { cluster, documents, HEALTHY, kubeadm, node } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

const row = (page, value) => page.locator("#map .row", { hasText: value });

async function extent(locator) {
  const { x, width } = await locator.boundingBox();
  return { left: Math.round(x), right: Math.round(x + width), width };
}

const bar = (page, value) => extent(row(page, value).locator(".bar").first());

test("a /12 and a /28, and a /56 and a /112, can all be read, on a phone too", async (t) => {
  for (const width of [1360, 360]) {
    const playground = await openPlayground(t, { viewport: { width, height: 800 } });
    await playground.paste(kubeadm("10.16.0.0/12,fd00:1::/56", "10.96.0.0/28,fd00:2::/112"));

    for (const pair of [
      ["10.16.0.0/12", "10.96.0.0/28"],
      ["fd00:1::/56", "fd00:2::/112"],
    ]) {
      const [large, small] = await Promise.all(pair.map((range) => bar(playground.page, range)));
      assert.ok(small.width >= 16, `${pair[1]} is ${small.width} pixels wide`);
      assert.ok(large.width > small.width && large.right < small.left);
    }
    assert.equal(await playground.page.locator("#map .band").count(), 0);
  }
});

test("an overlap is marked exactly where it lies, and a click goes to the source", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  await playground.paste(cluster("10.100.0.0/16", "10.96.0.0/12"));

  const [pods, services] = [await bar(page, "10.100.0.0/16"), await bar(page, "10.96.0.0/12")];
  assert.ok(services.left < pods.left && pods.right < services.right);
  assert.deepEqual(await extent(page.locator("#map .band")), pods);

  await page.getByRole("button", { name: /^10\.100\.0\.0\/16 conflicts with .*10\.96/ }).click();
  assert.equal(await playground.selection(), "10.100.0.0/16");
});

test("each cluster has its own map and capacity", async (t) => {
  const playground = await openPlayground(t);
  const second = cluster("10.244.0.0/16", "10.96.0.0/24").replace("demo", "other");
  await playground.paste(documents(cluster("10.244.0.0/16", "10.96.0.0/12"), second));

  const [demo, other] = await playground.page.locator("#map .summary").allInnerTexts();
  assert.match(demo, /demo.*1,048,57\d services/s);
  assert.match(other, /other.*25\d services/s);
});

test("the table says which node gets which block, a page at a time", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  const nodes = Array.from({ length: 60 }, (_, n) => node(`node-${n}`, `192.168.0.${n + 1}`));
  await playground.paste(documents(HEALTHY, ...nodes));
  assert.match(await page.locator("#map .capacity").innerText(), /256 nodes, \d+ pods a node/);
  assert.equal(await page.locator("#map [data-role=node]").count(), 1);

  await playground.press("Show more (10 left)");
  const last = await page.locator("#allocation tbody tr:last-child td").allInnerTexts();
  assert.deepEqual(last.slice(0, 2), ["node-59", "10.244.59.0/24"]);
  assert.notEqual(last[2], "");
  await playground.press("node-59");
  assert.match(await playground.selection(), /node-59/);
});
