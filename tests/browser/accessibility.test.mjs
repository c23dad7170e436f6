import assert from "node:assert/strict";
import { test } from "node:test";
import { accessibilityViolations, openPlayground } from "./playground.mjs";

for (const [name, options] of Object.entries({
  light: { colorScheme: "light" },
  dark: { colorScheme: "dark" },
  "a phone's width": { viewport: { width: 360, height: 740 } },
})) {
  test(`in ${name}, axe finds nothing and nothing spills sideways`, async (t) => {
    const playground = await openPlayground(t, options);
    const { page } = playground;
    async function inspect(view) {
      assert.deepEqual(await accessibilityViolations(page), [], view);
      const spill = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
      assert.ok(spill <= 0, `${view} spills by ${spill} pixels`);
    }

    await inspect("the first page");
    for (const example of [
      "A whole repository",
      "Pools, and who",
      "IPv6 endpoints",
      "What a live cluster",
    ]) {
      await playground.openExample(example);
      await inspect(example);
    }
    await playground.openExample("A whole repository");
    await playground.editor.press("#");
    await playground.button("1 change").waitFor();
    await inspect("an edited repository");
    for (const [dialog, content] of [
      ["1 change", "#edit-list li"],
      ["Examples", ".card"],
      ["Plan a cluster", "#plan dl"],
      ["Rules", "#rule h3"],
      ["Networks", "#network-map svg"],
      ["Each file", "#fate-list table"],
      ["Share", "#shared pre"],
    ]) {
      await playground.press(dialog);
      await page.locator(content).first().waitFor();
      await inspect(dialog);
      await playground.press("Close");
    }
  });
}

test("the keyboard alone gets through the editor to a fix, the map and a dialog", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  async function choose(selector, key = "Tab") {
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press(key);
      if (await page.locator(`${selector}:focus`).count()) return page.keyboard.press("Enter");
    }
    assert.fail(`${key} never reaches ${selector}`);
  }

  await choose(".row[data-role=services]");
  assert.equal(await playground.selection(), "10.96.0.0/12");
  await choose(".fix");
  await playground.checked();
  assert.ok(!(await playground.rules()).includes("range-overlap"));

  await choose("#open-gallery", "Shift+Tab");
  await choose(".card:last-child");
  await page.keyboard.type("kind: Node");
  assert.equal(await playground.text(), "kind: Node");
});

test("the chosen colour scheme outlasts a reload", async (t) => {
  const playground = await openPlayground(t, { colorScheme: "light" });
  const background = () =>
    playground.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await playground.press("Switch between light and dark");
  await playground.page.reload();
  assert.notEqual(await background(), light);
});

test("the editor's list of findings can be read in the dark", async (t) => {
  const playground = await openPlayground(t, { colorScheme: "dark" });
  const { page } = playground;
  await playground.editor.press("ControlOrMeta+Shift+M");
  await page.locator(".cm-panel-lint [aria-selected]").first().waitFor();
  for (const focused of [page.locator(".cm-panel-lint ul"), playground.editor]) {
    await focused.focus();
    const violations = await accessibilityViolations(page);
    assert.deepEqual(
      violations.filter((line) => line.startsWith("color-contrast")),
      [],
    );
  }
});
