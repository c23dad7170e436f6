import assert from "node:assert/strict";
import { test } from "node:test";
import { cluster, documents, HEALTHY, kubeadm, node, OVERLAPPING } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

test("a pasted Cluster with overlapping ranges shows its finding", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste(cluster("10.100.0.0/16", "10.96.0.0/12"));

  assert.deepEqual(await playground.findings(), [["range-overlap", "10.96.0.0/12"]]);
  const finding = await playground.page.locator(".finding").innerText();
  assert.match(finding, /10\.100\.0\.0\/16/);
  assert.match(finding, /Nothing refuses it up front/);
});

test("typing underlines a fault, says who refuses it, and clears it again", async (t) => {
  const playground = await openPlayground(t);
  const { page, editor } = playground;
  await playground.paste(HEALTHY.trimEnd());
  assert.deepEqual(await playground.rules(), []);

  await page.keyboard.type("9");
  await playground.checked();
  const underline = editor.locator(".cm-lintRange-error");
  assert.equal(await underline.innerText(), "10.96.0.0/129");
  assert.match(await page.locator(".refusal").innerText(), /kubeadm/);

  await underline.hover();
  const hover = await page.locator(".cm-tooltip-lint").innerText();
  assert.match(hover, /10\.96\.0\.0\/129.*refused by .*kubeadm/s);

  await page.keyboard.press("Backspace");
  await playground.checked();
  assert.equal(await underline.count(), 0);
});

test("a fix is one click, and one undo takes back the fix alone", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  await playground.paste(OVERLAPPING);
  const fromTheList = () => page.locator(".fix").click();
  const fromTheHover = async () => {
    await page.locator(".cm-lintRange-error").hover();
    await page.locator(".cm-diagnosticAction").click();
  };

  for (const [fix, undo] of [
    [fromTheList, () => page.keyboard.press("ControlOrMeta+z")],
    [fromTheHover, () => playground.button("Undo").click()],
  ]) {
    await fix();
    await playground.checked();
    assert.deepEqual(await playground.rules(), []);
    await undo();
    await playground.checked();
    assert.equal(await playground.text(), OVERLAPPING);
  }
});

test("a place is exact after wide characters and Windows line ends", async (t) => {
  const playground = await openPlayground(t);
  const text = HEALTHY.replace(
    /networking:.*/s,
    "networking: { dnsDomain: é😀, podSubnet: 10.0.0/8 }\n",
  );
  await playground.paste(text.replaceAll("\n", "\r\n"));
  assert.ok((await playground.findings()).some(([, selected]) => selected === "10.0.0/8"));
});

test("reserved networks take the output of ip route, and a bad line is marked and left out", async (t) => {
  const playground = await openPlayground(t);
  const reserved = playground.page.getByLabel("Reserved networks");
  await playground.paste(HEALTHY);

  await reserved.fill("default via 10.244.8.1 dev eth0\n10.244.8.0/24 dev eth0 scope link");
  await playground.checked();
  assert.deepEqual(
    (await playground.findings()).map(([, text]) => text),
    ["10.244.0.0/16"],
  );

  await reserved.fill("172.16.0.0/12\n10.0.0.0/99\n10.244.8.0/24\noffice");
  await playground.checked();
  assert.deepEqual(await playground.rules(), ["reserved-overlap"]);
  assert.equal(await playground.page.locator("#map [data-role=reserved]").count(), 2);
  await playground.button(/^Line 4: office/).waitFor();
  await playground.press(/^Line 2: 10.0.0.0\/99/);
  const selected = (field) => field.value.slice(field.selectionStart, field.selectionEnd);
  assert.equal(await reserved.evaluate(selected), "10.0.0.0/99");

  await reserved.fill("office");
  await playground.checked();
  assert.deepEqual(await playground.verdict(), ["Partly checked"]);
});

test("the Kubernetes version changes the verdict", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  await playground.paste(
    "apiVersion: v1\nkind: Service\nmetadata: { name: a }\nspec: { externalIPs: [192.168.010.1] }\n",
  );
  for (const [version, refusals] of [
    ["1.35", 0],
    ["1.36", 1],
  ]) {
    await page.locator("#version").selectOption(version);
    await playground.checked();
    assert.equal(await page.locator(".refusal").count(), refusals);
  }
});

test("update mode checks the step from the old text to the new", async (t) => {
  const playground = await openPlayground(t);
  const withRange = (range) => `${node("a", "192.168.0.1")}spec: { podCIDRs: [${range}] }\n`;
  await playground.paste(withRange("10.244.0.0/24"));
  await playground.page.getByLabel("Check as an update").check();
  await playground.paste(withRange("10.244.1.0/24"));
  assert.deepEqual(await playground.rules(), ["immutable-field"]);

  const old = playground.page.locator("#old-editor .cm-content");
  await playground.paste(withRange("10.244.1.0/24"), old);
  assert.deepEqual(await playground.rules(), []);
});

test("markup in names stays text in the findings, hover, map and tables", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  const markup = '<img src="x" class="injected">';
  const named = `${kubeadm("10.244.0.0/16", "10.96.0.0/12")}clusterName: '${markup}'\n`;
  await playground.paste(documents(named, node("a", "192.168.0.1"), node(markup, "192.168.0.1")));
  await playground.press("Rename this file");
  await page.keyboard.type(`${markup}\n`);
  await playground.checked();
  await page.locator(".cm-lintRange-error").first().hover();

  for (const part of [
    "#findings",
    ".cm-tooltip-lint",
    ".summary",
    "#file-name",
    "#account",
    "#allocation",
  ]) {
    assert.ok((await page.locator(part).innerText()).includes(markup), part);
  }

  await playground.paste(node(markup, "192.168.0.1"));
  assert.ok((await page.locator(".chart").innerText()).includes(markup));
  assert.equal(await page.locator(".injected").count(), 0);
});

test("a reload keeps the text, and an example never takes it away", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste(HEALTHY);
  await playground.page.reload();
  assert.equal(await playground.text(), HEALTHY);

  await playground.openExample("A dual-stack Cluster");
  await playground.page.reload();
  await playground.openExample("Your earlier work");
  assert.equal(await playground.text(), HEALTHY);
});

test("routes that are left out are listed, in a field as wide as the editor", async (t) => {
  const playground = await openPlayground(t);
  const { page, reserved } = playground;
  const leftOut = ["default via 192.168.0.1 dev eth0", "10.244.0.0/24 dev cni0 scope link"];
  await reserved.fill([leftOut[0], "192.168.0.0/24 dev eth0", leftOut[1]].join("\n"));
  await page.getByText("Left out 2 routes").click();
  await page.locator("#routes", { hasText: "cni0" }).waitFor();
  assert.equal(await page.locator("#routes").innerText(), leftOut.join("\n"));
  assert.ok(
    (await reserved.boundingBox()).width >
      0.9 * (await page.locator("#editor").boundingBox()).width,
  );
});

test("the newest release that netvet knows is on offer", async (t) => {
  const playground = await openPlayground(t);
  await playground.page.locator("#version").selectOption("1.37");
  await playground.page.locator("#verdict", { hasText: "Kubernetes 1.37" }).waitFor();
});
