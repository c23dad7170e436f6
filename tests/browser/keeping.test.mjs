// The user's work is never lost, or changed unasked.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, HEALTHY, OVERLAPPING } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

const DUMP = `${HEALTHY}${`# ${"filler ".repeat(14)}\n`.repeat(60_000)}`;

async function dropDump(t, playground) {
  await playground.drop(join(folderWith(t, { "dump.yaml": DUMP }), "dump.yaml"));
  await playground.showing("dump.yaml");
}

test("the user's settings outlast examples, reloads and drops, and an example's go with it", async (t) => {
  const playground = await openPlayground(t);
  const { page, reserved } = playground;
  const fields = () =>
    Promise.all(["#reserved", "#version", "#grouping"].map((id) => page.locator(id).inputValue()));
  await reserved.fill("172.30.0.0/16");
  await page.locator("#version").selectOption("1.33");

  await playground.openExample("Two valid files");
  assert.deepEqual(await fields(), ["10.0.0.0/16", "", "one"]);
  await reserved.fill("10.0.0.0/16\n10.1.0.0/16");
  await playground.openExample("Start empty");
  assert.deepEqual(await fields(), ["172.30.0.0/16", "1.33", ""]);
  await playground.reload();
  await playground.drop(join(folderWith(t, { "own.yaml": HEALTHY }), "own.yaml"));
  await playground.showing("own.yaml");
  assert.deepEqual(await fields(), ["172.30.0.0/16", "1.33", ""]);
});

test("a 6 MB dump outlasts a reload, open or set aside, and so does later work", async (t) => {
  const playground = await openPlayground(t);
  await dropDump(t, playground);
  await playground.editor.press("#");
  await playground.reload();
  assert.ok(String(await playground.download()) === `#${DUMP}`);

  await playground.openExample("Start empty");
  await playground.paste(OVERLAPPING);
  await playground.reload();
  assert.equal(await playground.text(), OVERLAPPING);
  await playground.openExample("dump.yaml");
  assert.ok(String(await playground.download()) === `#${DUMP}`);
});

test("the page says when it cannot save, and saves again once it can", async (t) => {
  const prepare = (page) => page.addInitScript(() => delete window.indexedDB);
  const playground = await openPlayground(t, { prepare });
  await dropDump(t, playground);
  const warning = playground.notice.getByText("will not store");
  await warning.waitFor();
  await playground.paste(HEALTHY);
  await warning.waitFor({ state: "hidden" });
  await playground.reload();
  assert.equal(await playground.text(), HEALTHY);
});

test("a card of earlier work has a time, and can be removed", async (t) => {
  const playground = await openPlayground(t);
  const cards = playground.page.locator(".earlier .card");
  await playground.paste(HEALTHY);
  await playground.openExample("Start empty");
  await playground.press("Examples");
  assert.match(await cards.innerText(), /Your earlier work · \w+,? \d+:\d\d/);

  await playground.press("Remove cluster.yaml");
  await playground.press("Undo");
  assert.equal(await cards.count(), 1);
  await playground.press("Remove cluster.yaml");
  await playground.reload();
  await playground.press("Examples");
  assert.equal(await cards.count(), 0);
});
