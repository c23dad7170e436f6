import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { load } from "js-yaml";
import { commandLine, scratch } from "./command.mjs";

const { steps } = load(readFileSync(new URL("../../action.yml", import.meta.url), "utf8")).runs;

/** The first two arguments of `spawn` for a step of the GitHub action, as a runner gives them. */
export const actionStep = (id) => [
  "bash",
  ["--noprofile", "--norc", "-eo", "pipefail", "-c", steps.find((step) => step.id === id).run],
];

/** The environment of a runner on which the action's earlier steps have left the command. */
export function runnerWithCommand(t) {
  const runner = scratch(t);
  mkdirSync(runner.path("netvet/bin"), { recursive: true });
  const script = `#!/bin/sh\nexec '${commandLine([]).flat().join("' '")}' "$@"\n`;
  writeFileSync(runner.path("netvet/bin/netvet"), script, { mode: 0o755 });
  return { PATH: process.env.PATH, RUNNER_TEMP: runner.folder };
}
