import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, HEALTHY, node } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

const withRange = (range) => `${node("a", "192.168.0.1")}spec: { podCIDRs: [${range}] }\n`;
const [LIVE, NEXT] = [withRange("10.244.0.0/24"), withRange("10.244.1.0/24")];

test("a file lands in the pane that it is dropped on, in either order", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, { "live.yaml": LIVE, "next.yaml": NEXT });
  const drops = [
    ["#old-editor", "live.yaml"],
    ["#editor", "next.yaml"],
  ];
  for (const [first, second] of [drops, drops.toReversed()]) {
    await playground.openExample("What a live cluster");
    await playground.dropOn(first[0], join(folder, first[1]));
    await playground.showing(first[1]);
    await playground.dropOn(second[0], join(folder, second[1]));
    await playground.page.locator("[data-rule=immutable-field]").waitFor();
    assert.deepEqual([await playground.oldText(), await playground.text()], [LIVE, NEXT]);
  }
});

test("an example's text leaves Live now when the user pastes their own", async (t) => {
  const playground = await openPlayground(t);
  await playground.page.getByLabel("Check as an update").check();
  await playground.paste(NEXT);
  assert.equal(await playground.oldEditor.locator(".cm-placeholder").count(), 1);
  assert.match(
    await playground.page.locator("#findings").innerText(),
    /Nothing was compared with a live/,
  );

  await playground.paste(LIVE, playground.oldEditor);
  assert.deepEqual(await playground.rules(), ["immutable-field"]);
});

test("a syntax error in Live now is underlined there", async (t) => {
  const playground = await openPlayground(t);
  const { editor, oldEditor } = playground;
  await playground.paste(LIVE);
  await playground.page.getByLabel("Check as an update").check();
  await playground.paste(`${LIVE}broken: "text\n`, oldEditor);
  const underlines = (pane) => pane.locator(".cm-lintRange-error, .cm-lintPoint-error").count();
  assert.deepEqual([(await underlines(oldEditor)) > 0, await underlines(editor)], [true, 0]);

  await playground.page.locator("[data-rule=syntax-error] .message").click();
  assert.ok(await oldEditor.evaluate((pane) => pane.matches(":focus")));
});

test("a file that is compared with itself is not Clean", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste(HEALTHY);
  await playground.page.getByLabel("Check as an update").check();
  await playground.checked();
  assert.deepEqual(await playground.verdict(), ["Partly checked"]);
  assert.match(await playground.page.locator("#findings").innerText(), /is the same text/);
});
