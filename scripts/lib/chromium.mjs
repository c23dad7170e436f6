import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fail, outputOf, ROOT, say, succeeds } from "./process.mjs";

/** Installs a browser for the tests where that needs no password, and otherwise asks for one. */
export async function ensureChromium() {
  const { findChromium } = await import(
    pathToFileURL(join(ROOT, "tests/support/browser.mjs")).href
  );
  const works = () => {
    try {
      return Boolean(findChromium());
    } catch {
      return false;
    }
  };
  if (works()) return;

  if (process.getuid?.() === 0 && outputOf("apt-get", ["--version"])) {
    say("installing Chromium for the browser tests");
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    succeeds("apt-get", ["update", "-qq"], { env });
    succeeds("apt-get", ["install", "-qq", "-y", "--no-install-recommends", "chromium"], { env });
  }
  if (!works())
    fail("the tests need a browser: install Chromium, or set CHROMIUM to Chrome's path");
}
