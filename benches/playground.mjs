// The playground with a repository of 1,000 files open: from a key to fresh findings, and to its letter.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchBrowser, serve } from "../tests/support/browser.mjs";
import { row, runProcess, UNDER_NODE } from "./race.mjs";
import { writeRepository } from "./repository.mjs";

const ROUNDS = 21;
/** A response that takes longer than this is felt. */
const FELT_MS = 100;
const CHECKED = "#results[aria-busy=false]";

/** @param {number[]} times */
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

/** Runs in the page. Notes the time from each key to the next frame, and to the frame with its result. */
function watchKeys() {
  const times = { letters: [], findings: [] };
  const afterPaint = (note) => requestAnimationFrame(() => setTimeout(note));
  let pressed = 0;
  addEventListener(
    "keydown",
    ({ timeStamp }) => {
      pressed = timeStamp;
      afterPaint(() => times.letters.push(performance.now() - timeStamp));
    },
    true,
  );
  const results = document.querySelector("#results");
  new MutationObserver(() => {
    const since = pressed;
    if (results.ariaBusy === "false")
      afterPaint(() => times.findings.push(performance.now() - since));
  }).observe(results, { attributeFilter: ["aria-busy"] });
  return times;
}

const folder = mkdtempSync(join(tmpdir(), "netvet-bench-"));
const [server, browser] = await Promise.all([serve("www/dist"), launchBrowser()]);
try {
  writeRepository(folder);
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.locator(CHECKED).waitFor();
  await page.locator("#folder-picker").setInputFiles(folder);
  await page.locator("#file-name", { hasText: "talconfig.yaml" }).waitFor();
  await page.locator("#editor .cm-content").press("ControlOrMeta+End");
  await page.keyboard.type("#");
  await page.locator(CHECKED).waitFor();

  const times = await page.evaluateHandle(watchKeys);
  const command = [];
  for (let round = 1; round <= ROUNDS; round++) {
    await page.keyboard.press("x");
    await page.waitForFunction(
      ([{ findings }, count]) => findings.length >= count,
      [times, round],
      { polling: 500 },
    );
    const start = performance.now();
    runProcess([...UNDER_NODE, folder]);
    command.push(performance.now() - start);
  }
  const { findings } = await times.jsonValue();
  row(
    "the playground on it, from a key to fresh findings",
    "the command",
    [median(findings), median(command)],
    1,
  );

  await page.keyboard.type("typing on while each key is checked ".repeat(3), { delay: 70 });
  await page.locator(CHECKED).waitFor();
  const { letters } = await times.jsonValue();
  row(
    "the slowest key to show, typing 14 a second",
    "what is felt",
    [Math.max(...letters.slice(ROUNDS)), FELT_MS],
    1,
  );
} finally {
  await Promise.all([browser.close(), server.close()]);
  rmSync(folder, { recursive: true });
}
