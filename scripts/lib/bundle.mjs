// The CommonJS half of the package: the library for `require`, and the command as one file,
// which starts faster than ES modules and carries its one dependency inside.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./process.mjs";

const ENTRIES = { index: "pkg/index.js", encoding: "pkg/encoding.js", cli: "pkg/cli/main.js" };
const DECLARATIONS = ["index.d.ts", "encoding.d.ts", "types.d.ts"];
const BUNDLED_LICENCE = "node_modules/ignore/LICENSE-MIT";

/** Bundles run from pkg/dist, and find the module as the sources in pkg do. */
const SOURCE_URL = `require("node:url").pathToFileURL(__dirname).href`;

/** @param {string} folder */
export async function bundleCommonJs(folder) {
  const { build } = await import("rolldown");
  for (const [name, input] of Object.entries(ENTRIES)) {
    await build({
      cwd: ROOT,
      input,
      platform: "node",
      transform: { define: { "import.meta.url": "__sourceUrl" } },
      output: {
        file: join(folder, `${name}.js`),
        format: "cjs",
        strict: true,
        intro: `const __sourceUrl = ${SOURCE_URL};`,
      },
    });
  }
  for (const name of DECLARATIONS) copyFileSync(join(ROOT, "pkg", name), join(folder, name));
  writeFileSync(join(folder, "package.json"), '{ "type": "commonjs" }\n');
  const licence = readFileSync(join(ROOT, BUNDLED_LICENCE), "utf8");
  writeFileSync(join(folder, "NOTICE"), `cli.js includes the npm package "ignore":\n\n${licence}`);
}
