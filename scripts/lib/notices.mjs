// The licences of the crates that a build carries.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./process.mjs";

/** @typedef {{ name: string, version: string, license: string, source?: string, manifest_path: string }} Crate */

/** @param {string[]} args */
const cargo = (...args) =>
  execFileSync("cargo", [...args, "--locked", "--quiet"], {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: Infinity,
  });

/** Of the native program, for this machine. */
export function notices() {
  const tree = cargo("tree", "--package=netvet", "--edges=normal,no-proc-macro", "--prefix=none");
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  /** @type {{ packages: Crate[] }} */
  const { packages } = JSON.parse(
    cargo("metadata", "--format-version=1", "--filter-platform=host-tuple"),
  );
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map(notice)
    .join("\n\n");
}

/** @param {Crate} crate */
function notice({ name, version, license, manifest_path }) {
  const texts = readdirSync(dirname(manifest_path), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
  return [`netvet includes the crate ${name} ${version} (${license}).`, ...texts].join("\n\n");
}
