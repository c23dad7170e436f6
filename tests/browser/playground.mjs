// Drives the built playground as a user does: under a sub-path, with a policy that allows no other origin.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { inflateSync } from "node:zlib";
import { launchBrowser, serve } from "../support/browser.mjs";

const DIST = fileURLToPath(new URL("../../www/dist", import.meta.url));
const AXE = readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8");

// Sent as a header too, since a worker takes its policy from its own response.
const HEADERS = {
  "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
};

let browser;
let server;
before(async () => {
  browser = await launchBrowser();
  server = await serve(DIST, { base: "/tools/netvet/", headers: HEADERS });
});
after(() => Promise.all([browser?.close(), server?.close()]));

/**
 * Opens a page whose test fails on any console error, which a breach of the policy is, and on any
 * request for something other than a static file under `url`.
 */
export async function visit(t, url, { fragment = "", prepare, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 860 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const requests = [];
  const faults = [];
  context.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
  t.after(async () => {
    await context.close();
    const strays = requests.filter((line) => !line.startsWith(`GET ${url}`) || line.includes("?"));
    assert.deepEqual({ faults, strays }, { faults: [], strays: [] });
  });

  const page = await context.newPage();
  await prepare?.(page);
  await page.goto(url + fragment);
  return { page, requests, faults };
}

export async function openPlayground(t, options) {
  const playground = new Playground(await visit(t, server.url, options));
  await playground.checked();
  return playground;
}

export async function accessibilityViolations(page) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

export const jsonOfLink = (fragment) =>
  JSON.parse(inflateSync(Buffer.from(fragment.slice("#share=1.".length), "base64url")));

class Playground {
  constructor({ page, requests, faults }) {
    Object.assign(this, { page, requests, faults, url: server.url });
    this.editor = page.locator("#editor .cm-content");
    this.oldEditor = page.locator("#old-editor .cm-content");
    this.reserved = page.locator("#reserved");
    this.notice = page.locator("#notice");
  }

  checked() {
    return this.page.locator("#results[aria-busy=false]").waitFor();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  async press(name) {
    await this.button(name).click();
    await this.checked();
  }

  async openExample(title) {
    await this.button("Examples").click();
    await this.page.locator(".card", { hasText: title }).click();
    await this.checked();
  }

  /** Replaces the editor's text through the clipboard, and does not wait for the check. */
  async startPaste(text, editor = this.editor) {
    await this.page.evaluate((value) => navigator.clipboard.writeText(value), text);
    await editor.press("ControlOrMeta+a");
    await editor.press("ControlOrMeta+v");
  }

  async paste(text, editor) {
    await this.startPaste(text, editor);
    await this.checked();
  }

  /** Drags files or folders from the disk onto the editor. */
  drop(...files) {
    return this.dropOn("#editor", ...files);
  }

  async openFolder(folder) {
    await this.drop(folder);
    await this.page.locator("#folder-name", { hasText: basename(folder) }).waitFor();
    await this.checked();
  }

  /** Without a name, the only cluster. */
  async confirm(name = "") {
    await this.press(new RegExp(`^Confirm that these files make ${name}`));
    await this.button(new RegExp(`^Take back that these files make ${name}`)).waitFor();
    await this.checked();
  }

  async dropOn(selector, ...files) {
    const { x, y } = await this.page.locator(selector).boundingBox();
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: x + 90, y: y + 40, data });
    }
  }

  /** The lines on screen: all of a short file. */
  async text() {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  selection() {
    return this.page.evaluate(() => String(getSelection()));
  }

  /** The paths of the files that the tree shows. */
  files() {
    return this.page.locator("#tree .file").evaluateAll((all) => all.map(({ title }) => title));
  }

  file(path) {
    return this.page.locator(`#tree .file[title=${JSON.stringify(path)}]`);
  }

  /** Waits until the editor shows this file, and it has been checked. */
  async showing(name) {
    await this.page.locator("#file-name", { hasText: name }).waitFor();
    await this.checked();
  }

  async oldText() {
    return (await this.oldEditor.locator(".cm-line").allTextContents()).join("\n");
  }

  verdict() {
    return this.page.locator("#verdict .pill").allInnerTexts();
  }

  async reload() {
    await this.page.locator("body:not([data-saved=false])").waitFor();
    await this.page.reload();
    await this.checked();
  }

  /** The bytes that the button gives. */
  async download(button = "Download this file") {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFileSync(await download.path());
  }

  /** The link's fragment. */
  async share() {
    await this.press("Share");
    await this.press("Copy link");
    await this.notice.getByText("Link copied").waitFor();
    return new URL(await this.page.evaluate(() => navigator.clipboard.readText())).hash;
  }

  rules() {
    return this.page.locator(".finding").evaluateAll((all) => all.map((li) => li.dataset.rule));
  }

  /** Clicks each finding, and gives its rule with the text that the click selected. */
  async findings() {
    const found = [];
    for (const finding of await this.page.locator(".finding").all()) {
      await finding.locator(".message").click();
      found.push([await finding.getAttribute("data-rule"), await this.selection()]);
    }
    return found;
  }
}
