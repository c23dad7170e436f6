import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, HEALTHY, node, OVERLAPPING } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

test("dropped files replace the example, and are checked together", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, { "kubeadm.yaml": HEALTHY, "node.yaml": node("a", "10.244.0.9") });
  const reserved = playground.page.getByLabel("Reserved networks");
  await reserved.fill("172.16.0.0/12");
  await playground.drop(join(folder, "kubeadm.yaml"), join(folder, "node.yaml"));
  await playground.showing("kubeadm.yaml");
  assert.equal(await reserved.inputValue(), "172.16.0.0/12");

  assert.deepEqual(await playground.files(), ["kubeadm.yaml", "node.yaml"]);
  assert.equal(await playground.text(), HEALTHY);
  assert.deepEqual(
    (await playground.findings()).map(([, text]) => text),
    ["10.244.0.9"],
  );
});

test("a file joins the user's own, and one of the same name can be undone", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, { "cluster.yaml": OVERLAPPING, "node.yaml": node("a", "10.1.0.1") });
  await playground.paste(HEALTHY);
  await playground.drop(join(folder, "cluster.yaml"), join(folder, "node.yaml"));
  await playground.notice.getByText("Replaced").waitFor();

  assert.deepEqual(await playground.files(), ["cluster.yaml", "node.yaml"]);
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
  await playground.showing("windows.yaml");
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

test("files keep their own text, and a removed one comes back", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste(HEALTHY);
  await playground.press("New file");
  await playground.page.keyboard.type("# second");
  await playground.press("Rename this file");
  await playground.page.keyboard.type("cluster.yaml\n");
  assert.deepEqual(await playground.files(), ["cluster-2.yaml", "cluster.yaml"]);

  await playground.press("Remove this file");
  assert.equal(await playground.text(), HEALTHY);
  await playground.press("Undo");
  assert.equal(await playground.text(), "# second");
});

test("a file that Latin-1 can no longer hold is offered as UTF-8", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, { "old.yaml": Buffer.from("# café\r\n", "latin1") });
  await playground.drop(join(folder, "old.yaml"));
  await playground.showing("old.yaml");
  await playground.paste("# café ✓\n");
  await playground.press("Download this file");
  assert.equal(String(await playground.download("Download as UTF-8")), "# café ✓\r\n");
});

test("a double click on the bin removes one file, and typing does not end the undo", async (t) => {
  const playground = await openPlayground(t);
  const names = ["a.yaml", "b.yaml", "c.yaml"];
  const folder = folderWith(t, Object.fromEntries(names.map((name) => [name, `# ${name}`])));
  await playground.drop(...names.map((name) => join(folder, name)));
  await playground.showing("a.yaml");

  await playground.button("Remove this file").dblclick();
  assert.deepEqual(await playground.files(), ["b.yaml", "c.yaml"]);
  await playground.press("Remove this file");
  await playground.paste("# typed");
  await playground.press("Undo");
  assert.deepEqual(await playground.files(), names);
  await playground.file("c.yaml").click();
  assert.equal(await playground.text(), "# typed");
});

test("the user's files are not checked with an example unawares", async (t) => {
  const playground = await openPlayground(t);
  for (const text of [HEALTHY, node("a", "10.244.0.9")]) {
    await playground.press("New file");
    await playground.paste(text);
  }
  assert.deepEqual(await playground.rules(), ["address-in-range"]);

  await playground.openExample("Two valid files");
  await playground.paste(HEALTHY);
  await playground.press("Remove it");
  assert.deepEqual(await playground.files(), ["kube-flannel.yaml"]);
});
