// The main path in a stock Firefox, driven over WebDriver BiDi.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchFirefox, serve } from "../support/browser.mjs";
import { OVERLAPPING } from "./inputs.mjs";

// Debian's Firefox has no command to emulate these.
const AS_INSTALLED = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null };

test("in Firefox: paste, fix and share", async (t) => {
  const server = await serve(fileURLToPath(new URL("../../www/dist", import.meta.url)));
  t.after(server.close);
  const browser = await launchFirefox();
  t.after(() => browser.close());
  const errors = [];
  async function visit(url) {
    const page = await browser.newPage(AS_INSTALLED);
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(url);
    await page.locator("#results[aria-busy=false]").waitFor();
    return page;
  }
  const textOf = (page) => page.locator("#editor .cm-line").allTextContents();

  const page = await visit(server.url);
  // The field is only a place to copy the text from.
  await page.locator("#reserved").fill(OVERLAPPING);
  for (const key of ["ControlOrMeta+a", "ControlOrMeta+x"]) await page.keyboard.press(key);
  await page.locator("#editor .cm-content").click();
  for (const key of ["ControlOrMeta+a", "ControlOrMeta+v"]) await page.keyboard.press(key);
  await page.locator("#results[aria-busy=false] #documents", { hasText: "1 document" }).waitFor();
  assert.equal((await textOf(page)).join("\n"), OVERLAPPING);
  assert.equal(await page.locator("#map .band").count(), 1);

  await page.locator("[data-rule=range-overlap] .fix").click();
  await page.locator("#verdict .pill", { hasText: "Clean" }).waitFor();
  await page.locator("#share").click();
  await page.locator("#notice", { hasText: "It carries" }).waitFor();

  const colleague = await visit(await page.evaluate(() => location.href));
  await colleague.locator("#verdict .pill", { hasText: "Clean" }).waitFor();
  assert.deepEqual(await textOf(colleague), await textOf(page));
  assert.deepEqual(errors, []);
});
