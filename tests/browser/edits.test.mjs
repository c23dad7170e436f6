// Edits can be seen, taken away, and had back.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { flannel, folderWith, HEALTHY, node, OVERLAPPING } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

test("neither a link nor a folder of the same name takes a folder away", async (t) => {
  const inventory = (files) => {
    const inside = Object.entries(files).map(([name, text]) => [`inventory/${name}`, text]);
    return join(folderWith(t, Object.fromEntries(inside)), "inventory");
  };
  const theirs = inventory({ "other.yaml": OVERLAPPING });
  const sender = await openPlayground(t);
  await sender.openFolder(theirs);
  const fragment = await sender.share();

  const playground = await openPlayground(t);
  await playground.openFolder(inventory({ "a.yaml": HEALTHY, "b.yaml": flannel("10.9.0.0/16") }));
  await playground.confirm();
  for (const replace of [
    () => playground.page.goto(playground.url + fragment),
    () => playground.drop(theirs),
  ]) {
    await replace();
    await playground.showing("other.yaml");
    assert.equal(await playground.button(/^Take back/).count(), 0);
    await playground.press("Go back");
    assert.deepEqual(await playground.files(), ["a.yaml", "b.yaml"]);
    await playground.button(/^Take back/).waitFor();
  }
});

test("a replaced edit and a removed file can be had back after a reload", async (t) => {
  const playground = await openPlayground(t);
  const fileWith = (text) => join(folderWith(t, { "values.yaml": text }), "values.yaml");
  await playground.drop(fileWith(HEALTHY));
  await playground.showing("values.yaml");
  await playground.paste(OVERLAPPING);
  await playground.drop(fileWith("# another"));
  await playground.notice.getByText("Replaced").waitFor();
  await playground.reload();
  await playground.press("1 change");
  await playground.press("Put back values.yaml");
  assert.deepEqual(await playground.files(), ["values-2.yaml", "values.yaml"]);

  await playground.press("Remove this file");
  await playground.reload();
  await playground.press("Undo");
  assert.equal(await playground.text(), OVERLAPPING);
});

test("Enter, pressed twice on a fix or a finding, deletes nothing", async (t) => {
  const playground = await openPlayground(t);
  for (const [selector, rules] of [
    [".message", ["range-overlap"]],
    [".fix", []],
  ]) {
    await playground.paste(OVERLAPPING);
    await playground.page.locator(selector).press("Enter");
    const text = await playground.text();
    await playground.page.keyboard.press("Enter");
    await playground.checked();
    assert.deepEqual([await playground.text(), await playground.rules()], [text, rules]);
  }
});

test("a repository's edits are marked, and leave as a patch that applies or an archive", async (t) => {
  const playground = await openPlayground(t);
  const asWindows = (text) => `# café\n${text}`.replaceAll("\n", "\r\n");
  const folder = folderWith(t, {
    "gone.yaml": node("a", "192.168.0.1"),
    "lab/kubeadm.yaml": asWindows(OVERLAPPING),
    "same.yaml": node("b", "192.168.0.2"),
  });
  await playground.openFolder(folder);
  await playground.page.locator(".fix").click();
  const fixed = String(await playground.download());
  assert.notEqual(fixed, asWindows(OVERLAPPING));
  await playground.file("gone.yaml").click();
  await playground.press("Remove this file");
  await playground.reload();
  const marked = playground.page.locator("#tree .file:has(.edited)");
  await playground.page.locator("#tree .folder[aria-expanded=true]").waitFor();
  assert.equal(await marked.getAttribute("title"), "lab/kubeadm.yaml");

  await playground.press("2 changes");
  const archive = unzipSync(await playground.download("Download the changed files"));
  assert.deepEqual(Object.keys(archive), ["lab/kubeadm.yaml"]);
  assert.equal(strFromU8(archive["lab/kubeadm.yaml"]), fixed);

  await playground.press("2 changes");
  const input = await playground.download("Download a patch");
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: folder, input });
  assert.equal(readFileSync(join(folder, "lab/kubeadm.yaml"), "utf8"), fixed);
  assert.ok(!existsSync(join(folder, "gone.yaml")));
});
