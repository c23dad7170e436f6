import assert from "node:assert/strict";
import { test } from "node:test";
import { openPlayground } from "./playground.mjs";

// Each example's findings: the rule, and the text that a click on it selects.
const MEANT_TO_SHOW = {
  "Accepted, then broken": [
    ["range-overlap", "10.96.0.0/12"],
    ["load-balancer-overlap", "192.168.10.16/28"],
  ],
  "A whole repository": [
    ["load-balancer-overlap", "192.168.20.10-192.168.20.40"],
    ["load-balancer-address", "192.168.20.50"],
  ],
  "A subnet that apply will refuse": [["range-overlap", "10.20.24.0/24"]],
  "Two clusters in one mesh": [["linked-overlap", "10.61.0.0/16"]],
  "A dual-stack Cluster": [
    ["range-overlap", "fd12:3456:789a:10::/112"],
    ["address-in-range", "10.244.0.10"],
  ],
  "Two valid files that disagree": [["cni-range-mismatch", "10.244.0.0/16"]],
  "Pools, and who gets which block": [
    ["pool-exhausted", "10.30.0.0/23"],
    ["node-without-pool", "c-1"],
  ],
  "Node IPs that cannot work": [
    ["invalid-node-ip", "192.168.10.23,192.168.20.23"],
    ["duplicate-node-address", "192.168.10.21"],
  ],
  "A stuck node and a stranded volume": [
    ["uninitialized-node", "node.cloudprovider.kubernetes.io/uninitialized"],
    ["volume-unreachable", "required"],
  ],
  "IPv6 endpoints without brackets": [
    ["unbracketed-ipv6", "https://{{ ip6 }}:2380"],
    ["unbracketed-ipv6", "2001:db8:10::11:6443"],
  ],
  "What a live cluster will not take": [["immutable-field", "10.30.0.0/20"]],
  "Start empty": [["nothing-checked", ""]],
};

test("the page opens on findings and an overlap, with no click", async (t) => {
  const { page } = await openPlayground(t);
  for (const part of [".cm-lintRange-error", ".finding", "#map .band"]) {
    const { y, height } = await page.locator(part).first().boundingBox();
    assert.ok(y >= 0 && y + height <= page.viewportSize().height, `${part} is on the first screen`);
  }
});

test("each example shows what it is meant to, and nothing else", async (t) => {
  const playground = await openPlayground(t);
  await playground.press("Examples");
  const titles = await playground.page.locator(".card strong").allInnerTexts();
  await playground.press("Close");

  const shown = {};
  for (const title of titles) {
    await playground.openExample(title);
    shown[title] = await playground.findings();
  }
  assert.deepEqual(shown, MEANT_TO_SHOW);
});
