import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { writeRepository } from "../../benches/repository.mjs";
import { flannel, folderWith, HEALTHY, kubeadm, node, OVERLAPPING } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

function findingsOfCommand(cwd) {
  const args = [inProject("pkg/bin/netvet.cjs"), ".", "--format", "json"];
  const { findings } = JSON.parse(
    spawnSync(process.execPath, args, { cwd, encoding: "utf8" }).stdout,
  );
  return findings.map(({ severity, rule, message, file, span }) =>
    [severity, rule, message.replaceAll("`", ""), `${file}:${span.start.line}`].join(" | "),
  );
}

function findingsOfPage({ page }) {
  return page.locator(".finding").evaluateAll((all) =>
    all.map((item) => {
      const text = (selector) => item.querySelector(selector).textContent;
      return [item.firstChild.ariaLabel, item.dataset.rule, text(".message"), text(".place")].join(
        " | ",
      );
    }),
  );
}

async function chooseFolder(playground, folder) {
  const { page } = playground;
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    playground.press("Open folder"),
  ]);
  await chooser.setFiles(folder);
}

async function holding(playground, count) {
  await playground.page.locator("#file-count").getByText(count, { exact: true }).waitFor();
  await playground.checked();
}

test("a folder of a thousand files, dropped or chosen, gets the command's findings", async (t) => {
  const folder = folderWith(t, {
    ".netvet.yaml":
      "version: 1\nexclude: [vendor/]\nreserved: [10.43.8.0/24]\nrules: { range-overlap: warning }\n",
    ".gitignore": "scratch/\n*.tfvars\n",
    "scratch/kubeadm.yaml": OVERLAPPING,
    "vendor/kubeadm.yaml": OVERLAPPING,
    "node_modules/a/kubeadm.yaml": OVERLAPPING,
    "README.md": "# Lab\n",
    "broken.json": "{",
    "noise.json": Buffer.alloc(57_000_000, Buffer.from([0, 1, 2, 200])),
    "lab/inventory.ini": "[kube_control_plane]\nnode1 ip=10.233.64.9\n[kube_node]\nnode1\n",
    "lab/group_vars/k8s_cluster/k8s-cluster.yml": "kube_pods_subnet: 10.233.64.0/18\n",
    "edge/kubeadm.yaml": Buffer.from(`\uFEFF${OVERLAPPING.replaceAll("\n", "\r\n")}`, "utf16le"),
    "cloud/terraform.tfvars": 'vpc_cidr = "10.30.0.0/16"\n',
  });
  writeRepository(folder);
  cpSync(inProject("www/src/examples/terraform"), join(folder, "cloud"), { recursive: true });
  const expected = findingsOfCommand(folder);
  const rules = new Set(expected.map((line) => line.split(" | ")[1]));
  assert.deepEqual(
    rules,
    new Set(["not-contained", "range-overlap", "address-in-range", "reserved-overlap"]),
  );

  for (const open of [
    (playground) => playground.drop(folder),
    (playground) => chooseFolder(playground, folder),
  ]) {
    const playground = await openPlayground(t);
    const { page } = playground;
    await open(playground);
    await holding(playground, "1,009 files");
    assert.deepEqual(await findingsOfPage(playground), expected);
    assert.equal(await playground.file("edge/kubeadm.yaml").locator(".count").innerText(), "1");
    assert.ok((await playground.files()).length < 20, "only folders with faults start open");

    await page.getByText("1 file passed over").click();
    assert.match(await page.locator("#account").innerText(), /noise\.json\s+it is binary data/);
    await page.getByLabel("Filter the files").fill("app77/app/serv");
    assert.deepEqual(await playground.files(), ["apps/app77/app/service.yaml"]);
  }
});

test("a second drop forgets deleted files, and sets edits aside", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, {
    "a.yaml": HEALTHY,
    "b.yaml": node("b", "10.244.0.9"),
    "c.yaml": "",
  });
  await playground.drop(folder);
  await holding(playground, "3 files");
  rmSync(join(folder, "b.yaml"));
  await playground.drop(folder);
  await holding(playground, "2 files");
  assert.deepEqual(await playground.verdict(), ["Clean"]);

  await playground.paste(OVERLAPPING);
  await playground.drop(folder);
  await playground.press("Go back");
  assert.equal(await playground.text(), OVERLAPPING);
});

test("a folder of variables joins the inventory that is open", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, {
    "inventory.ini": "[kube_control_plane]\nnode1 ip=192.168.0.1\n[kube_node]\nnode1\n",
    "group_vars/all.yml": "kube_pods_subnet: 192.168.0.0/16\n",
  });
  await playground.drop(join(folder, "inventory.ini"));
  await playground.showing("inventory.ini");
  await playground.drop(join(folder, "group_vars"));
  await playground.showing("group_vars/all.yml");
  assert.deepEqual(await playground.rules(), ["address-in-range"]);
});

test("the account names each cluster, and a click confirms a guess or breaks a tie", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  const folder = folderWith(t, {
    "oslo/kubeadm.yaml": `${kubeadm("10.50.0.0/16", "10.96.0.0/12")}clusterName: oslo\n`,
    "oslo/flannel.yaml": flannel("10.244.0.0/16"),
    "rome/kubeadm.yaml": `${HEALTHY}clusterName: rome\n`,
    "machines/node.yaml": node("a", "10.244.0.9"),
  });
  await playground.drop(folder);
  await holding(playground, "4 files");
  assert.match(
    await page.locator("#account").innerText(),
    /oslo 2 files, 1 by a guess.*rome 1 file.*not known: node addresses/s,
  );
  assert.deepEqual(await playground.verdict(), ["1 warning"]);

  await playground.confirm("oslo");
  assert.deepEqual(await playground.verdict(), ["1 error"]);
  await page.locator("summary", { hasText: "1 file joined no cluster" }).click();
  await page.getByLabel("The cluster of machines/node.yaml").selectOption("rome");
  await playground.reload();
  assert.deepEqual(await playground.verdict(), ["2 errors"]);
  await playground.press("Take back that these files make oslo");
  assert.deepEqual(await playground.verdict(), ["1 error", "1 warning"]);

  await page.getByLabel("Cluster to show").selectOption("rome");
  assert.deepEqual(await page.locator("#map .summary strong").allInnerTexts(), ["rome"]);
});

test("Clean is said only when ranges were compared and all was read", async (t) => {
  const playground = await openPlayground(t);
  for (const [text, verdict] of [
    [HEALTHY, "Clean"],
    [node("a", "192.168.0.1"), "Partly checked"],
    [flannel("10.244.0.0/16"), "Partly checked"],
    [
      "apiVersion: v1\nkind: Service\nmetadata: { name: a }\nspec: { ports: [{ port: 80 }] }\n",
      "Nothing compared",
    ],
  ]) {
    await playground.paste(text);
    assert.deepEqual(await playground.verdict(), [verdict], text);
    assert.equal(
      await playground.page.locator("#findings-panel .ok").count(),
      verdict === "Clean" ? 2 : 0,
    );
  }

  const folder = folderWith(t, { "kubeadm.yaml": HEALTHY });
  writeFileSync(join(folder, ".netvet.yaml"), "version: 1\nreserved: [office]\n");
  await playground.drop(folder);
  await holding(playground, "2 files");
  assert.deepEqual(await playground.verdict(), ["Partly checked"]);
  assert.match(
    await playground.page.locator("#account").innerText(),
    /\.netvet\.yaml was not used: reserved: .*neither a range/,
  );
});

test("a table of networks that the settings name is read with the folder", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, {
    ".netvet.yaml": "version: 1\nreserved: [site.csv]\n",
    "site.csv": "name,cidr\noffice,10.244.8.0/24\n",
    "kubeadm.yaml": HEALTHY,
  });
  await playground.openFolder(folder);
  assert.deepEqual(await playground.rules(), ["reserved-overlap"]);
  assert.deepEqual(await findingsOfPage(playground), findingsOfCommand(folder));
});
