import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fail, outputOf, ROOT } from "./process.mjs";
import { runStep } from "./progress.mjs";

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
    const env = { DEBIAN_FRONTEND: "noninteractive" };
    const install = ["install", "-y", "--no-install-recommends", "chromium"];
    await runStep("updating apt's lists", "apt-get", ["update"], { env });
    await runStep("installing Chromium for the browser tests", "apt-get", install, { env });
  }
  if (!works())
    fail("the tests need a browser: install Chromium, or set CHROMIUM to Chrome's path");
}
