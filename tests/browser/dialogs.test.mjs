import assert from "node:assert/strict";
import { test } from "node:test";
import { rules, suggest } from "netvet";
import { OVERLAPPING } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

test("a finding links to its rule, whose example opens and raises it", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  await playground.paste(OVERLAPPING);
  await page.getByRole("link", { name: "range-overlap" }).click();

  const { summary, bad } = rules().find(({ id }) => id === "range-overlap");
  await page.locator("#rule").getByText(summary).waitFor();
  assert.equal(await page.locator("#rule-list button").count(), rules().length);

  await page.locator("#rule").getByText("Open in the editor").first().click();
  await playground.showing("example.yaml");
  assert.equal(await playground.text(), bad);
  assert.ok((await playground.rules()).includes("range-overlap"));
});

test("a rule has an address of its own, and the list can be filtered", async (t) => {
  const playground = await openPlayground(t, { fragment: "#rule=nothing-checked" });
  const { page } = playground;
  assert.match(await page.locator("#rule h3").innerText(), /^nothing-checked/);

  await page.getByLabel("Filter the rules").fill("range-overlap");
  const listed = await page.locator("#rule-list button:visible").allInnerTexts();
  assert.ok(listed.includes("range-overlap") && !listed.includes("nothing-checked"));

  await playground.press("Close");
  await page.goto(`${playground.url}#rule=no-such-rule`);
  await playground.notice.getByText("no rule named").waitFor();
});

test("a plan avoids the given networks, and opens clean", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  await playground.press("Plan a cluster");
  await page.getByLabel("Nodes", { exact: true }).fill("1000");
  await page.getByLabel("Families").selectOption("IPv4,IPv6");
  await page.getByLabel("Networks to avoid").fill("10.0.0.0/8");
  await playground.press("Open in the editor");
  await playground.showing("kubeadm.yaml");

  assert.match(await playground.text(), /podSubnet: (?!10\.)[\d.]+\/\d+,f/);
  const [, room] = /([\d,]+) nodes/.exec(await page.locator("#map .capacity").innerText());
  assert.ok(Number(room.replaceAll(",", "")) >= 1000);
  assert.deepEqual(await playground.rules(), []);
  assert.equal(await page.locator("#reserved").inputValue(), "10.0.0.0/8");
});

test("a plan that cannot be made says why", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  await playground.press("Plan a cluster");
  await page.getByLabel("Networks to avoid").fill("0.0.0.0/1 128.0.0.0/1");
  await page.locator("#plan [role=alert]").waitFor();
  assert.ok(await playground.button("Open in the editor").isDisabled());

  await page.getByLabel("Nodes", { exact: true }).fill("");
  await page.locator("#plan [role=alert]", { hasText: "Nodes:" }).waitFor();
});

test("a second plan keeps clear of a network that was reserved since the first", async (t) => {
  const playground = await openPlayground(t);
  await playground.reserved.fill("192.168.0.0/16");
  async function plan() {
    await playground.press("Plan a cluster");
    await playground.press("Open in the editor");
    await playground.page.locator("#planner").waitFor({ state: "hidden" });
    await playground.checked();
    return /podSubnet: (\S+)/.exec(await playground.text())[1];
  }
  const first = await plan();
  await playground.reserved.fill(`192.168.0.0/16\n${first}`);
  assert.notEqual(await plan(), first);
  assert.equal(await playground.reserved.inputValue(), `192.168.0.0/16\n${first}`);
  assert.deepEqual(await playground.verdict(), ["Clean"]);
});

test("Enter straight after a key opens the plan for that key, for each target", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  for (const target of ["kubeadm", "k3s", "talos", "kind", "eks", "gke", "aks"]) {
    const { fileName, config } = suggest({ target, nodes: 37, services: 4000 });
    await playground.press("Plan a cluster");
    await page.locator("[name=target]").selectOption(target);
    await page.getByLabel("Nodes", { exact: true }).fill("3");
    await page.keyboard.type("7\n");
    await page.locator("#planner").waitFor({ state: "hidden" });
    await playground.showing(fileName);
    assert.equal(String(await playground.download()), config);
    assert.deepEqual(await playground.rules(), []);
  }
});

test("each target's plan is Clean, with the pods a node that were asked for", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  for (const target of ["kubeadm", "k3s", "talos", "kind", "eks", "gke", "aks"]) {
    await playground.press("Plan a cluster");
    await page.locator("[name=target]").selectOption(target);
    await page.getByLabel("Pods a node").fill("60");
    await playground.press("Open in the editor");
    await playground.showing(suggest({ target, nodes: 1 }).fileName);
    assert.deepEqual(await playground.verdict(), ["Clean"], target);
    // On EKS the machine's type decides, and pods share the nodes' subnets.
    const room = target === "eks" ? /nodes and pods/ : /\b60 pods a node/;
    assert.match(await page.locator("#map .capacity").innerText(), room, target);
  }
});

test("a reserved network among a cloud's pods is marked, and on GKE has a fix", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  for (const target of ["eks", "gke"]) {
    const { config, pods } = suggest({ target, nodes: 200 });
    await playground.paste(config);
    await playground.reserved.fill(pods[0].replace(/\d+$/, "26"));
    await playground.checked();
    assert.deepEqual(await playground.rules(), ["reserved-overlap"]);
    assert.equal(await page.locator("#map [data-role=reserved] .alert").count(), 1);
  }
  assert.match(await page.locator(".fix").innerText(), /^Move the pod range to 10\./);
});

test("a network that is corrected in the planner is gone, and none becomes the user's", async (t) => {
  const playground = await openPlayground(t);
  for (const avoid of ["10.1.0.0/16", "10.2.0.0/16"]) {
    await playground.press("Plan a cluster");
    await playground.page.getByLabel("Networks to avoid").fill(avoid);
    await playground.press("Open in the editor");
    await playground.page.locator("#planner").waitFor({ state: "hidden" });
    assert.equal(await playground.reserved.inputValue(), avoid);
  }
  await playground.openExample("Start empty");
  assert.equal(await playground.reserved.inputValue(), "");
});

test("every rule's example raises it in the page, whatever the user has set", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  await page.locator("#grouping").selectOption("none");
  const silent = [];
  for (const { id } of rules()) {
    await page.evaluate((rule) => location.assign(`#rule=${rule}`), id);
    await page.locator("#rules[open] #rule .link").first().dispatchEvent("click");
    await page.locator("#rules").waitFor({ state: "hidden" });
    await playground.checked();
    if (!(await playground.rules()).includes(id)) silent.push(id);
  }
  assert.deepEqual(silent, []);
});

test("arrow keys move through the rules, and a filter that matches none says so", async (t) => {
  const { page } = await openPlayground(t, { fragment: "#rule=range-overlap" });
  const ids = rules()
    .map(({ id }) => id)
    .sort((a, b) => a.localeCompare(b, "en"));
  await page.locator("#rule-list :focus").press("ArrowDown");
  assert.ok(
    (await page.locator("#rule h3").innerText()).startsWith(ids[ids.indexOf("range-overlap") + 1]),
  );
  await page.getByLabel("Filter the rules").fill("zzzz");
  await page.getByText("No rule has those words.").waitFor();
});
