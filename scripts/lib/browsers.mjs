import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fail, outputOf, ROOT } from "./process.mjs";
import { runStep } from "./progress.mjs";

export const ensureChromium = () => ensureBrowser("Chromium", "chromium");
export const ensureFirefox = () => ensureBrowser("Firefox", "firefox-esr");

/**
 * Installs a browser for the tests where that needs no password, and otherwise asks for one.
 * @param {"Chromium" | "Firefox"} name
 * @param {string} debianPackage
 */
async function ensureBrowser(name, debianPackage) {
  const support = await import(pathToFileURL(join(ROOT, "tests/support/browser.mjs")).href);
  const find = name === "Firefox" ? support.findFirefox : support.findChromium;
  const works = () => {
    try {
      return Boolean(find());
    } catch {
      return false;
    }
  };
  if (works()) return;

  if (process.getuid?.() === 0 && outputOf("apt-get", ["--version"])) {
    const env = { DEBIAN_FRONTEND: "noninteractive" };
    const install = ["install", "-y", "--no-install-recommends", debianPackage];
    await runStep("updating apt's lists", "apt-get", ["update"], { env });
    await runStep(`installing ${name} for the browser tests`, "apt-get", install, { env });
  }
  if (!works())
    fail(`the tests need ${name}: install it, or set ${name.toUpperCase()} to its path`);
}
