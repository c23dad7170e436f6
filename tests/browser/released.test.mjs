// The share links and drafts that each release's page made open whole.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { released } from "../release/surface.mjs";
import { HEALTHY } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

const draft = released("draft.txt");
const { current, earlier } = JSON.parse(draft);

async function assertWorkspaceIsOpen(playground) {
  const { page } = playground;
  await playground.showing("windows.yaml");
  assert.deepEqual(await playground.files(), ["node.yaml", "windows.yaml"]);
  assert.equal(await page.locator("#version").inputValue(), current.kubernetesVersion);
  assert.equal(await page.locator("#reserved").inputValue(), current.reserved);
  assert.equal(await page.locator("#grouping").inputValue(), current.grouping);

  for (const { name, text, old } of current.files) {
    await playground.file(name).click();
    assert.equal(await playground.text(), text);
    assert.equal((await page.locator("#old-editor .cm-line").allTextContents()).join("\n"), old);
  }
}

test("a share link keeps its files, their old versions and the settings", async (t) => {
  const fragment = released("share-link.txt").trim();
  await assertWorkspaceIsOpen(await openPlayground(t, { fragment }));
});

test("a draft keeps those, each file's encoding, and the work set aside", async (t) => {
  const prepare = (page) =>
    page.addInitScript((text) => sessionStorage.setItem("netvet.draft.1", text), draft);
  const playground = await openPlayground(t, { prepare });
  await assertWorkspaceIsOpen(playground);

  const [download] = await Promise.all([
    playground.page.waitForEvent("download"),
    playground.press("Download this file"),
  ]);
  const asSaved = `\uFEFF${current.files[1].text.replaceAll("\n", "\r\n")}`;
  assert.equal(readFileSync(await download.path(), "utf16le"), asSaved);

  await playground.openExample("Your earlier work");
  assert.equal(await playground.text(), earlier[0].files[0].text);
});

test("a draft of the second form keeps the settings that were laid over the user's", async (t) => {
  const files = [{ name: "kubeadm.yaml", text: HEALTHY }];
  const stored = {
    current: { files, reserved: "10.0.0.0/16", confirmed: { lab: ["."] } },
    origin: "edited",
    settings: { reserved: "172.16.0.0/12", kubernetesVersion: "1.33" },
    earlier: [{ snapshot: { files: [{ name: "before.yaml", text: "# mine" }] }, time: 1 }],
  };
  const prepare = (page) =>
    page.addInitScript(
      (text) => sessionStorage.setItem("netvet.draft.2", text),
      JSON.stringify(stored),
    );
  const playground = await openPlayground(t, { prepare });
  assert.equal(await playground.text(), HEALTHY);
  assert.equal(await playground.reserved.inputValue(), "172.16.0.0/12\n10.0.0.0/16");
  assert.equal(await playground.page.locator("#version").inputValue(), "1.33");
  await playground.button("Take back that these files make lab").waitFor();

  await playground.openExample("before.yaml");
  assert.equal(await playground.text(), "# mine");
  assert.equal(await playground.reserved.inputValue(), "172.16.0.0/12");
});

/** A folder with a confirmed guess. The draft was recorded with a long comment, which sent it to IndexedDB. */
const ofSecond = (name) => released(name, "b85c79f");

async function assertFolderIsOpen(playground) {
  assert.deepEqual(await playground.files(), ["apps/pool.yaml", "install/kubeadm.yaml"]);
  assert.equal(await playground.page.locator("#version").inputValue(), "1.33");
  assert.equal(await playground.reserved.inputValue(), "172.16.0.0/12");
  await playground.button("Take back that these files make lab").waitFor();
  assert.deepEqual(await playground.verdict(), ["1 error"]);
  assert.deepEqual(await playground.rules(), ["load-balancer-overlap"]);
}

test("a link to a folder keeps its settings, its confirmed join and its verdict", async (t) => {
  const fragment = ofSecond("share-link.txt").trim();
  await assertFolderIsOpen(await openPlayground(t, { fragment }));
});

test("a draft in IndexedDB keeps those, and each file's line ends", async (t) => {
  const stored = JSON.parse(ofSecond("shelved-draft.txt"));
  const prepare = (page) =>
    page.addInitScript(({ session, work }) => {
      Object.assign(sessionStorage, session);
      indexedDB.open("netvet", 1).onupgradeneeded = ({ target }) => {
        const store = target.result.createObjectStore("work");
        store.createIndex("saved", "saved");
        for (const { key, value } of work) store.put(value, key);
      };
    }, stored);
  const playground = await openPlayground(t, { prepare });
  await assertFolderIsOpen(playground);

  const [pool] = stored.work[0].value.snapshot.files;
  assert.equal(String(await playground.download()), pool.text.replaceAll("\n", "\r\n"));
});
