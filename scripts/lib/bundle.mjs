// The dist folders: each entry for `require` and with its module inside, and the command, which
// starts faster as CommonJS than as ES modules.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./process.mjs";

/** @import { BuildOptions, OutputOptions } from "rolldown" */

/** These never load the module. */
const HELPERS = ["encoding", "codemirror", "monaco", "map"];
const DECLARATIONS = [...HELPERS, "index", "types"].map((name) => `${name}.d.ts`);

/** A URL in pkg/, as the sources have, so that the bundles in pkg/dist find the module alike. */
const SOURCE_URL = `require("node:url").pathToFileURL(__dirname).href`;

const CODECS = join(ROOT, "pkg/inline/codecs.js");
/** @type {BuildOptions["transform"]} */
const WITH_CODECS = {
  inject: { TextDecoder: [CODECS, "TextDecoder"], TextEncoder: [CODECS, "TextEncoder"] },
};

/** @param {string} folder */
export async function bundleCommonJs(folder) {
  await write(folder, [
    forNode("pkg/index.js"),
    ...HELPERS.map((name) => ({ input: `pkg/${name}.js`, transform: WITH_CODECS, output: {} })),
    ...inline("pkg"),
  ]);
  for (const name of DECLARATIONS) copyFileSync(join(ROOT, "pkg", name), join(folder, name));
  declareInline(folder);
}

/** @param {string} folder */
export async function bundleDocuments(folder) {
  await write(folder, [forNode("pkg/documents/index.js"), ...inline("pkg/documents")]);
  writeFileSync(join(folder, "index.d.ts"), 'export * from "../../dist/index.js";\n');
  declareInline(folder);
}

/** @param {string} folder */
export function bundleCommand(folder) {
  const entries = ["main", "read-ahead"];
  return write(
    folder,
    entries.map((name) => ({ input: `pkg/command/${name}.js`, platform: "node" })),
  );
}

/** @param {string} folder */
function declareInline(folder) {
  writeFileSync(join(folder, "inline.d.ts"), 'export * from "./index.js";\n');
  writeFileSync(join(folder, "inline.d.mts"), 'export * from "../index.js";\n');
}

/**
 * @param {string} folder
 * @param {BuildOptions[]} bundles
 */
async function write(folder, bundles) {
  const { build } = await import("rolldown");
  /** @type {OutputOptions} */
  const common = { dir: folder, format: "cjs", strict: true, comments: false };
  for (const bundle of bundles) {
    await build({ cwd: ROOT, ...bundle, output: { ...common, ...bundle.output } });
  }
  writeFileSync(join(folder, "package.json"), '{ "type": "commonjs" }\n');
}

/**
 * @param {string} input
 * @returns {BuildOptions}
 */
function forNode(input) {
  return {
    input: { index: input },
    platform: "node",
    transform: { ...WITH_CODECS, define: { "import.meta.url": "__sourceUrl" } },
    output: { intro: `const __sourceUrl = ${SOURCE_URL};` },
  };
}

/**
 * @param {string} entry The folder of an entry.
 * @returns {BuildOptions[]}
 */
function inline(entry) {
  const base64 = readFileSync(join(ROOT, entry, "wasm/netvet_bg.wasm"), "base64");
  /** @type {OutputOptions[]} */
  const outputs = [
    { entryFileNames: "inline.js" },
    { entryFileNames: "inline.mjs", format: "esm" },
  ];
  return outputs.map((output) => ({
    input: `${entry}/index.js`,
    resolve: { alias: { "./module.js": join(ROOT, "pkg/inline/module.js") } },
    transform: WITH_CODECS,
    plugins: [
      { name: "embed", renderChunk: (code) => code.replace("NETVET_MODULE_BASE64", base64) },
    ],
    output,
  }));
}
