import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fail } from "../../../scripts/lib/process.mjs";
import { HIDDEN, PRELUDE } from "../terraform/grammar.mjs";

const PROGRAMS_A_RUN = 50;

/** The files of one root module that holds all these programs. */
export function folderOf(programs) {
  const folder = { "prelude.tf": PRELUDE };
  for (const [name, text] of programs.flatMap(({ files }) => Object.entries(files))) {
    folder[name] = (folder[name] ?? "") + text;
  }
  return folder;
}

/** Yields each program with `{value}` or `{refused, reason}`. A run that fails is split in two. */
export function* openTofuVerdicts(bin, programs) {
  const { outputs, reason } = programs.length > PROGRAMS_A_RUN ? {} : apply(bin, programs);
  if (outputs) {
    for (const program of programs) yield [program, { value: outputs[`p${program.index}`].value }];
  } else if (programs.length === 1) {
    yield [programs[0], { refused: true, reason }];
  } else {
    yield* openTofuVerdicts(bin, programs.slice(0, programs.length >> 1));
    yield* openTofuVerdicts(bin, programs.slice(programs.length >> 1));
  }
}

function apply(bin, programs) {
  const cwd = mkdtempSync(join(tmpdir(), "netvet-differential-"));
  const outputs = programs.map(
    ({ index, probe }) => `output "p${index}" {\n  value = ${probe}\n}\n`,
  );
  const hidden = Object.entries(HIDDEN).map(([name, value]) => `-var=${name}=${value}`);
  try {
    for (const [name, text] of Object.entries({
      ...folderOf(programs),
      "outputs.tf": outputs.join(""),
    })) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    for (const args of [["get"], ["apply", "-auto-approve", "-input=false", ...hidden]]) {
      const env = { HOME: cwd, CHECKPOINT_DISABLE: "1" };
      const options = { cwd, env, encoding: "utf8", maxBuffer: 1 << 28 };
      const { status, stderr, error } = spawnSync(
        join(bin, "tofu"),
        [...args, "-no-color"],
        options,
      );
      if (error) fail(`could not run tofu: ${error.message}`);
      if (status !== 0) return { reason: stderr };
    }
    return JSON.parse(readFileSync(join(cwd, "terraform.tfstate"), "utf8"));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
