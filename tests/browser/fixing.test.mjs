import assert from "node:assert/strict";
import { test } from "node:test";
import { documents, folderWith, HEALTHY, OVERLAPPING, untidyService } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

test("Fix all safe spares unsafe fixes, and is one step to undo across files", async (t) => {
  const playground = await openPlayground(t);
  const files = {
    "a.yaml": documents(untidyService("a"), untidyService("b")),
    "b.yaml": documents(OVERLAPPING, untidyService("c")),
  };
  await playground.drop(folderWith(t, files));
  await playground.button("Fix all safe").waitFor();
  await playground.checked();
  const before = await playground.rules();
  assert.equal(before.length, 4);

  for (const undo of [
    () => playground.button("Undo").click(),
    () => playground.page.keyboard.press("ControlOrMeta+z"),
  ]) {
    await playground.press("Fix all safe");
    await playground.notice.getByText("Fixed 3 findings in 2 files").waitFor();
    await playground.checked();
    assert.deepEqual(await playground.rules(), ["range-overlap"]);
    assert.ok(await playground.button("Fix all safe").isHidden());
    await undo();
    await playground.checked();
    assert.deepEqual(await playground.rules(), before);
  }
});

test("a double click on a fix applies that one alone", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  await playground.paste(documents(...["a", "b", "c"].map(untidyService)));
  await page.locator(".fix").first().hover();
  // The second click comes once the next finding's button has taken the first one's place.
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await playground.checked();
  }
  assert.equal(await page.locator(".fix:hover").count(), 1);
  assert.equal((await playground.rules()).length, 2);
});

test("fixing finding 121 leaves the list open at that place", async (t) => {
  const playground = await openPlayground(t);
  const findings = playground.page.locator(".finding");
  await playground.paste(
    documents(HEALTHY, ...Array.from({ length: 130 }, (_, n) => untidyService(`s${n}`))),
  );
  await playground.press("Show more (80 left)");
  await playground.press("Show more (30 left)");
  await findings.nth(120).locator(".fix").click();
  await playground.checked();
  assert.equal(await findings.count(), 129);
  assert.ok(
    await findings
      .nth(120)
      .evaluate((item) => Math.abs(item.getBoundingClientRect().top) < innerHeight),
  );
});

test("a hover sets quoted text as code, and warns of an unsafe fix", async (t) => {
  const playground = await openPlayground(t);
  async function hoverOn(text) {
    await playground.page.mouse.move(0, 0);
    await playground.paste(text);
    await playground.editor.locator(".cm-lintRange:not(.cm-lintRange-hint)").first().hover();
    return playground.page.locator(".cm-tooltip-lint");
  }
  assert.match(await (await hoverOn(OVERLAPPING)).innerText(), /changes the meaning/);
  const hover = await hoverOn(untidyService("a"));
  assert.equal(await hover.locator("code").first().innerText(), "2001:DB8::/32");
  assert.doesNotMatch(await hover.innerText(), /`|changes the meaning/);
});
