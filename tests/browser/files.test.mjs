import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { HEALTHY, node, OVERLAPPING } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

function folderWith(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "netvet-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

async function opened(playground, name) {
  await playground.page.locator(".tab[aria-current]", { hasText: name }).waitFor();
  await playground.checked();
}

test("dropped files replace the example, and are checked together", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, { "kubeadm.yaml": HEALTHY, "node.yaml": node("a", "10.244.0.9") });
  const reserved = playground.page.getByLabel("Reserved networks");
  await reserved.fill("172.16.0.0/12");
  await playground.drop(join(folder, "kubeadm.yaml"), join(folder, "node.yaml"));
  await opened(playground, "kubeadm.yaml");
  assert.equal(await reserved.inputValue(), "172.16.0.0/12");

  assert.deepEqual(await playground.tabs(), ["kubeadm.yaml", "node.yaml"]);
  assert.equal(await playground.text(), HEALTHY);
  assert.deepEqual(
    (await playground.findings()).map(([, text]) => text),
    ["10.244.0.9"],
  );
});

test("a dropped folder keeps its paths, and leaves out what is not configuration", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, {
    "lab/inventory.ini": "[kube_control_plane]\nnode1 ip=192.168.0.1\n[kube_node]\nnode1\n",
    "lab/group_vars/all.yml": "kube_pods_subnet: 10.233.64.0/33\n",
    "lab/README.md": "# Lab\n",
    "lab/.git/config": "[core]\n",
  });
  await playground.drop(join(folder, "lab"));
  await opened(playground, "all.yml");

  assert.deepEqual(await playground.tabs(), ["lab/group_vars/all.yml", "lab/inventory.ini"]);
  assert.deepEqual(
    (await playground.findings()).map(([, text]) => text),
    ["10.233.64.0/33"],
  );
});

test("a file joins the user's own, and one of the same name can be undone", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, { "cluster.yaml": OVERLAPPING, "node.yaml": node("a", "10.1.0.1") });
  await playground.paste(HEALTHY);
  await playground.drop(join(folder, "cluster.yaml"), join(folder, "node.yaml"));
  await playground.notice.getByText("Replaced").waitFor();

  assert.deepEqual(await playground.tabs(), ["cluster.yaml", "node.yaml"]);
  assert.equal(await playground.text(), OVERLAPPING);
  await playground.editor.press("ControlOrMeta+z");
  assert.equal(await playground.text(), HEALTHY);
});

test("an uploaded UTF-16 file is fixed, and downloads in its own encoding", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  const asWindows = (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const folder = folderWith(t, { "windows.yaml": asWindows(OVERLAPPING) });

  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    playground.press("Open files"),
  ]);
  await chooser.setFiles(join(folder, "windows.yaml"));
  await opened(playground, "windows.yaml");
  await page.locator(".fix").click();
  const fixed = await playground.text();
  assert.notEqual(fixed, OVERLAPPING);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    playground.press("Download this file"),
  ]);
  assert.equal(download.suggestedFilename(), "windows.yaml");
  assert.deepEqual(readFileSync(await download.path()), asWindows(fixed));
});

test("too many files are refused, and nothing changes", async (t) => {
  const playground = await openPlayground(t);
  const many = Array.from({ length: 201 }, (_, index) => [`${index}.yaml`, HEALTHY]);
  await playground.drop(folderWith(t, Object.fromEntries(many)));
  await playground.notice.getByText("holds 200 files").waitFor();
  assert.deepEqual(await playground.tabs(), ["cluster.yaml"]);
});

test("tabs keep their own text, and a removed one comes back", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste(HEALTHY);
  await playground.press("New file");
  await playground.page.keyboard.type("# second");
  await playground.press("Rename this file");
  await playground.page.keyboard.type("cluster.yaml\n");
  assert.deepEqual(await playground.tabs(), ["cluster.yaml", "cluster-2.yaml"]);

  await playground.press("Remove this file");
  assert.equal(await playground.text(), HEALTHY);
  await playground.press("Undo");
  assert.equal(await playground.text(), "# second");
});
