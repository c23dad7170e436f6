import { readFileSync } from "node:fs";
import { load } from "js-yaml";

const { steps } = load(readFileSync(new URL("../../action.yml", import.meta.url), "utf8")).runs;

/** The first two arguments of `spawn` for a step of the GitHub action, as a runner gives them. */
export const actionStep = (id) => [
  "bash",
  ["-eo", "pipefail", "-c", steps.find((step) => step.id === id).run],
];
