import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { cluster, documents, flannel, folderWith, HEALTHY, kubeadm, node } from "./inputs.mjs";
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

const marked = (page) =>
  page
    .locator("#map .row:has(.alert) .details")
    .evaluateAll((all) => all.map((own) => own.textContent.split(" · ")[0]));

test("the map claims no room where a node gets no block", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  const capacity = page.locator("#map .capacity");
  assert.match(await capacity.innerText(), /^1 node gets no block\. Room for [\d,]+ services$/);

  const example = (name) =>
    fileURLToPath(new URL(`../../www/src/examples/pools/${name}`, import.meta.url));
  await playground.drop(example("pools.yaml"), example("nodes.yaml"));
  await playground.showing("pools.yaml");
  assert.deepEqual(await playground.rules(), ["pool-exhausted", "node-without-pool"]);
  assert.match(await page.locator("#map tr", { hasText: "rack-b" }).innerText(), /2 of 2/);
  assert.match(await capacity.innerText(), /^2 nodes get no block/);
});

test("the rows that are marked are the parties to findings", async (t) => {
  const playground = await openPlayground(t);
  const holding = (name, address) => `${node(name, address)}spec: { podCIDRs: [10.244.1.0/24] }\n`;
  const kubelet =
    "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDNS: [10.0.0.10]\n";
  for (const [texts, expected] of [
    [
      [kubeadm("10.100.0.0/16", "10.96.0.0/12"), flannel("10.100.0.0/16")],
      ["service range", "pod range"],
    ],
    [
      [HEALTHY, node("a", "192.168.0.1"), node("b", "192.168.0.1"), node("c", "192.168.0.2")],
      ["node address of a", "node address of b"],
    ],
    [
      [HEALTHY, holding("a", "192.168.0.1"), holding("b", "192.168.0.2")],
      ["node block of a", "node block of b"],
    ],
    [
      [HEALTHY, kubelet],
      ["cluster DNS", "service range"],
    ],
  ]) {
    await playground.paste(documents(...texts));
    assert.deepEqual(await marked(playground.page), expected);
  }
});

test("each cluster has its own forecast, and one with Cilium's pool has none", async (t) => {
  const playground = await openPlayground(t);
  const cilium =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: cilium-config }\ndata: { ipam: cluster-pool, cluster-pool-ipv4-cidr: 10.244.0.0/16 }\n";
  const file = (name, ...more) =>
    documents(`${HEALTHY}clusterName: ${name}\n`, node(`${name}-1`, "192.168.0.1"), ...more);
  await playground.drop(
    folderWith(t, {
      "a.yaml": file("oslo"),
      "b.yaml": file("rome"),
      "c.yaml": file("bern", cilium),
    }),
  );
  await playground.page.locator("#cluster").waitFor();
  const tables = await playground.page.locator("#allocation table").allInnerTexts();
  assert.deepEqual(
    tables.map((text) => text.match(/oslo|rome|bern/g)),
    [
      ["oslo", "oslo"],
      ["rome", "rome"],
    ],
  );
});

test("many reserved routes never push the plan's own rows out", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste(HEALTHY);
  for (const second of [1, 244]) {
    const routes = Array.from({ length: 45 }, (_, n) => `10.${second}.${n * 2}.0/24 dev eth0`);
    await playground.reserved.fill(routes.join("\n"));
    await playground.checked();
    assert.equal(
      await playground.page.locator("#map :is([data-role=pods], [data-role=services])").count(),
      2,
    );
    assert.match(await playground.page.locator("#map .aside").innerText(), /^7 more/);
  }
});

test("a network is drawn with its subnets, and linked clusters on one axis", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  await playground.openExample("A subnet that apply");
  const [network, subnet] = [await bar(page, "10.20.0.0/16"), await bar(page, "10.20.24.0/24")];
  assert.ok(network.left < subnet.left && subnet.right < network.right);
  assert.deepEqual(await page.locator("#map .row:has(.alert) .value").allInnerTexts(), [
    "10.20.16.0/20",
    "10.20.24.0/24",
  ]);

  await playground.openExample("Two clusters in one mesh");
  assert.equal(await page.locator("#map .chart").count(), 1);
  assert.deepEqual(await marked(page), ["east pod range", "west pod range"]);
  assert.deepEqual(await extent(page.locator("#map .band")), await bar(page, "10.61.0.0/16"));
});

test("room for one node is in the singular", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste(kubeadm("10.244.0.0/24", "10.96.0.0/12"));
  assert.match(await playground.page.locator("#map .capacity").innerText(), /Room for 1 node,/);
});
