// What scripts/ci-tools.sh installs, and a browser for the pages that those tools build.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "../support/browser.mjs";
import { ROOT } from "../support/command.mjs";

export const TOOLS = import.meta.dirname;

export function installed(path) {
  assert.ok(existsSync(join(ROOT, path)), `${path} is missing: run scripts/ci-tools.sh`);
  return join(ROOT, path);
}

export const npmTool = (name) => installed(`tests/tools/node_modules/.bin/${name}`);
export const condaTool = (name) => installed(`target/tools/bin/${name}`);

/** A page whose uncaught errors fail the test `t`. */
export async function newPage(t) {
  const browser = await launchBrowser();
  const page = await browser.newPage();
  const errors = [];
  page.setDefaultTimeout(120_000);
  if (process.env.DBG) page.on("console", (m) => console.log(m.text().slice(0, 400)));
  page.on("pageerror", (error) => errors.push(`${error.message}\n${error.stack}`));
  t.after(async () => {
    // Closing cuts short what is still loading, and that is no fault.
    page.removeAllListeners("pageerror");
    await browser.close();
    assert.deepEqual(errors, []);
  });
  return page;
}
