// The CommonJS half of the package: the library for `require`, and the command, which starts
// faster this way than as ES modules and carries its dependencies inside.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./process.mjs";

const LIBRARIES = ["index", "encoding", "codemirror", "map"];
const ENTRIES = [...LIBRARIES.map((name) => [name, `pkg/${name}.js`]), ["cli", "pkg/cli/main.js"]];
const DECLARATIONS = [...LIBRARIES, "types"].map((name) => `${name}.d.ts`);
const BUNDLED_LICENCES = { ignore: "LICENSE-MIT", diff: "LICENSE" };

/** A URL in pkg/, as the sources have, so that the bundles in pkg/dist find the module alike. */
const SOURCE_URL = `require("node:url").pathToFileURL(__dirname).href`;

/** @param {string} folder */
export async function bundleCommonJs(folder) {
  const { build } = await import("rolldown");
  for (const [name, input] of ENTRIES) {
    await build({
      cwd: ROOT,
      input: { [name]: input },
      platform: "node",
      // What loads on demand then shares the entry's code, in place of many small common files.
      preserveEntrySignatures: "allow-extension",
      transform: { define: { "import.meta.url": "__sourceUrl" } },
      output: {
        dir: folder,
        format: "cjs",
        strict: true,
        comments: false,
        chunkFileNames: `${name}-[name].js`,
        intro: `const __sourceUrl = ${SOURCE_URL};`,
      },
    });
  }
  for (const name of DECLARATIONS) copyFileSync(join(ROOT, "pkg", name), join(folder, name));
  writeFileSync(join(folder, "package.json"), '{ "type": "commonjs" }\n');
  writeFileSync(join(folder, "NOTICE"), Object.entries(BUNDLED_LICENCES).map(notice).join("\n"));
}

/** @param {[string, string]} entry */
function notice([name, file]) {
  const licence = readFileSync(join(ROOT, "node_modules", name, file), "utf8");
  return `The command includes the npm package "${name}":\n\n${licence}`;
}
