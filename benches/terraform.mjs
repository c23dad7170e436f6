// A Terraform folder, against checkov.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { suggest, validate } from "netvet";
import { NATIVE, race, row, runProcess } from "./race.mjs";

const ROOTS = 12;

/**
 * A root module for each of a dozen clusters, on three clouds.
 * @param {string} folder
 */
function write(folder) {
  /** @type {{ name: string, input: string }[]} */
  const files = [];
  for (let index = 0; index < ROOTS; index++) {
    const target = /** @type {const} */ (["eks", "gke", "aks"])[index % 3];
    const input = suggest({ target, nodes: 20, files }).config;
    files.push({ name: `cluster-${index}/main.tf`, input });
    mkdirSync(join(folder, `cluster-${index}`), { recursive: true });
    writeFileSync(join(folder, files[index].name), input);
  }
  const { clusters } = validate({ files });
  if (clusters.length !== ROOTS)
    throw new Error(`${clusters.length} of ${ROOTS} clusters were read`);
}

/** @param {string} parent */
export function terraform(parent) {
  const folder = join(parent, "terraform");
  const work = `${ROOTS} Terraform root modules, whole process`;
  // In a network namespace of its own, checkov can reach nothing.
  const checkov = ["unshare", "-rn", process.env.CHECKOV ?? "checkov"];
  if (spawnSync(checkov[0], [...checkov.slice(1), "--version"]).status !== 0) {
    console.log(
      `| ${work} | | checkov: not measured; put it on the PATH, or its path in CHECKOV | | |`,
    );
    return;
  }
  write(folder);
  const flags = [
    "--framework",
    "terraform",
    "--skip-download",
    "--soft-fail",
    "--quiet",
    "--compact",
  ];
  const jobs = [
    [NATIVE, "check", "--strict", folder],
    [...checkov, "--directory", folder, ...flags],
  ].map((command) => () => runProcess(command));
  row(work, "checkov", race({ rounds: 5 }, ...jobs), 0.1);
}
