// The main path in a stock Firefox. Playwright drives only its own build, so Puppeteer does this.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch } from "puppeteer-core";
import { findFirefox, serve } from "../support/browser.mjs";
import { OVERLAPPING } from "./inputs.mjs";

const textOf = (page) =>
  page.$$eval("#editor >>> .cm-line", (lines) => lines.map((line) => line.textContent).join("\n"));

const showing = (page, ...args) =>
  page.waitForFunction(
    (selector, text) => document.querySelector(selector)?.textContent.includes(text),
    {},
    ...args,
  );

async function shortcuts(page, ...keys) {
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  await page.keyboard.down(modifier);
  for (const key of keys) await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

test("in Firefox: paste, fix and share", async (t) => {
  const server = await serve(fileURLToPath(new URL("../../www/dist", import.meta.url)));
  t.after(server.close);
  const browser = await launch({
    browser: "firefox",
    executablePath: findFirefox(),
    defaultViewport: { width: 1360, height: 860 },
  });
  t.after(() => browser.close());
  const errors = [];
  async function visit(url) {
    const page = await (await browser.createBrowserContext()).newPage();
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(url);
    await page.waitForSelector("#results[aria-busy=false]");
    return page;
  }

  const page = await visit(server.url);
  // The field is only a place to copy the text from.
  await page.locator("#reserved").fill(OVERLAPPING);
  await page.focus("#reserved");
  await shortcuts(page, "a", "x");
  await page.click("#editor >>> .cm-content");
  await shortcuts(page, "a", "v");
  await showing(page, "#results[aria-busy=false] #documents", "1 document");
  assert.equal(await textOf(page), OVERLAPPING);
  assert.equal((await page.$$("#map >>> .band")).length, 1);

  await page.click("[data-rule=range-overlap] .fix");
  await showing(page, "#verdict .pill", "Clean");
  await page.click("#share");
  await page.locator("#copy-link:enabled").click();
  await showing(page, "#notice", "Anyone who has it");

  const colleague = await visit(await page.evaluate(() => location.href));
  await showing(colleague, "#verdict .pill", "Clean");
  assert.equal(await textOf(colleague), await textOf(page));
  assert.deepEqual(errors, []);
});
