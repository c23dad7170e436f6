// Real browsers, and a static server on loopback for them to visit.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join, resolve, sep } from "node:path";
import { chromium } from "playwright-core";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

const MAC_FIREFOX = "/Applications/Firefox.app/Contents/MacOS/firefox";

const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The browser that the variable names, else the first of the commands on the PATH. */
function find(name, commands, onMac) {
  const variable = name.toUpperCase();
  if (process.env[variable]) return process.env[variable];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = commands.flatMap((command) => folders.map((folder) => join(folder, command)));
  const found = [...candidates, onMac].find((path) => existsSync(path));
  if (!found) throw new Error(`Install ${name}, or set ${variable} to its path.`);
  return found;
}

export const findChromium = () => find("Chromium", COMMANDS, MAC_CHROME);
export const findFirefox = () => find("Firefox", ["firefox-esr", "firefox"], MAC_FIREFOX);

/** Returns a Playwright `Browser`; close it when done. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/**
 * Serves `folder` under the path `base`, adding `headers` to every reply.
 * Returns `{ url, close }`, where `url` ends in `base`.
 */
export async function serve(folder, { base = "/", headers = {} } = {}) {
  const root = resolve(folder);

  function fileFor(url) {
    const path = decodeURIComponent(new URL(url, "http://localhost").pathname);
    const file = join(root, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
    if (!path.startsWith(base) || !file.startsWith(root + sep)) throw new Error("not served");
    return file;
  }

  const server = createServer(async (request, response) => {
    try {
      const file = fileFor(request.url);
      const body = await readFile(file);
      const type = CONTENT_TYPES[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, ...headers }).end(body);
    } catch {
      response.writeHead(404, headers).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));

  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    close() {
      server.closeAllConnections();
      return new Promise((closed) => server.close(closed));
    },
  };
}
