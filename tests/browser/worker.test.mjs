import assert from "node:assert/strict";
import { test } from "node:test";
import { documents, HEALTHY, node, OVERLAPPING } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

/** Holds back the worker's replies, as a slow check would. */
async function holdReplies(page) {
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const post = self.postMessage.bind(self);
    const held = [];
    self.postMessage = (reply) => (reply.result?.report ? held.push(reply) : post(reply));
    self.whenHeld = async () => {
      while (held.length === 0) await new Promise((wake) => setTimeout(wake, 20));
    };
    self.release = () => post(held.shift());
  });
  return {
    next: () => worker.evaluate(() => self.whenHeld()),
    release: () => worker.evaluate(() => self.release()),
  };
}

test("typing goes on while a 5 MB paste is being checked", async (t) => {
  // With no WebAssembly on the page's own thread, a check can only have run in the worker.
  const prepare = (page) => page.addInitScript(() => delete window.WebAssembly);
  const playground = await openPlayground(t, { prepare });
  const { page } = playground;
  const annotated = `metadata:\n  annotations:\n${Array.from({ length: 30 }, (_, n) => `    example.com/note-${n}: filler text\n`).join("")}`;
  const nodes = Array.from({ length: 5100 }, (_, n) =>
    node(`node-${n}`, `172.20.${n >> 7}.${(n % 128) + 1}`).replace("metadata:\n", annotated),
  );
  const dump = documents(...nodes, HEALTHY.replace("10.244.0.0/16", "10.128.0.0/9")).trimEnd();
  assert.ok(dump.length > 5_000_000);

  const replies = await holdReplies(page);
  await playground.startPaste(dump);
  await replies.next();
  await page.keyboard.type("9 # typed");
  assert.match(await playground.text(), /10\.96\.0\.0\/129 # typed$/);

  await replies.release();
  await replies.next();
  await replies.release();
  await playground.checked();
  assert.deepEqual(
    (await playground.findings()).map(([, text]) => text),
    ["10.96.0.0/129"],
  );
  assert.ok(await page.getByText("Not every node is drawn").isVisible());
  assert.ok((await page.locator("*").count()) < 3000, "long lists are drawn a page at a time");
});

test("a result for text that has since changed is never shown", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste(HEALTHY);
  const replies = await holdReplies(playground.page);

  await playground.startPaste(OVERLAPPING);
  await replies.next();
  await playground.startPaste(`${HEALTHY}# changed`);
  await replies.release();
  await replies.next();
  assert.deepEqual(await playground.rules(), []);
  assert.equal(await playground.page.locator("#results").getAttribute("aria-busy"), "true");
});

test("a fix that was made for older text is not applied", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste(OVERLAPPING);
  await holdReplies(playground.page);

  await playground.startPaste(`# moved down\n${OVERLAPPING}`);
  await playground.page.locator(".fix").click();
  assert.equal(await playground.text(), `# moved down\n${OVERLAPPING}`);
  assert.match(await playground.notice.innerText(), /being checked/);
});

for (const [when, kill] of Object.entries({
  "while idle": () => setTimeout(() => self.close()),
  "in the middle of a check": () => {
    self.postMessage = () => self.close();
  },
})) {
  test(`a worker that dies ${when} is replaced`, async (t) => {
    const playground = await openPlayground(t);
    await playground.paste(HEALTHY);
    const [first] = playground.page.workers();
    await first.evaluate(kill);

    await playground.paste(OVERLAPPING);
    assert.deepEqual(await playground.rules(), ["range-overlap"]);
    assert.notEqual(playground.page.workers().at(-1), first);
  });
}

test("a module that fails to load is reported, and tried again", async (t) => {
  const prepare = (page) => page.context().route("**/*.wasm", (route) => route.abort());
  const playground = await openPlayground(t, { prepare });
  assert.equal(await playground.page.locator("#verdict").innerText(), "Not checked");
  assert.match(
    await playground.page.locator("#findings").innerText(),
    /could not be loaded. Check/,
  );

  await playground.page.context().unroute("**/*.wasm");
  await playground.press("Try again");
  assert.ok((await playground.rules()).includes("range-overlap"));
  for (const fault of playground.faults.splice(0)) assert.match(fault, /Failed to load resource/);
});

test("using the page makes no request, and its policy forbids other origins", async (t) => {
  const playground = await openPlayground(t);
  const { page, requests } = playground;
  assert.ok(
    requests.some((line) => line.endsWith(".wasm")),
    "the worker's requests are seen too",
  );
  requests.length = 0;

  await playground.paste(OVERLAPPING);
  await playground.share();
  for (const dialog of ["Examples", "Plan a cluster", "Networks", "Each file", "Rules"]) {
    await playground.press(dialog);
    await playground.press("Close");
  }
  // Chromium asks for the icon again whenever the address changes.
  assert.deepEqual(
    requests.filter((line) => !line.endsWith("/icon.svg")),
    [],
  );

  const policy = await page.locator("[http-equiv=Content-Security-Policy]").getAttribute("content");
  const sources = policy.split("; ").flatMap((directive) => directive.split(" ").slice(1));
  assert.match(policy, /^default-src 'none'/);
  assert.deepEqual(new Set(sources), new Set(["'none'", "'self'", "'wasm-unsafe-eval'"]));
});
