// Sets the value that netvet gives a program against the one that OpenTofu gives it.
import { ask } from "../compare.mjs";
import { OPENTOFU } from "../judges.mjs";
import { folderOf } from "../real/opentofu.mjs";
import { realVerdicts } from "../real/verdicts.mjs";
import { outcome, probes } from "./probes.mjs";
import { generateProgram } from "./programs.mjs";

/** Below this, agreement would only show that netvet says nothing. */
const LEAST_KNOWN_SHARE = 0.7;

function request(program, value) {
  const files = folderOf([program]);
  // Under `try`, netvet is more careful, and so would show less.
  const probe = value === "[]" ? program.probe : `jsonencode([${program.result}])`;
  files["probe.tf"] = probes(probe, value);
  return {
    op: "validate",
    args: { files: Object.entries(files).map(([name, input]) => ({ name, input })) },
  };
}

/** Prints the totals and the shortest disagreements, and says whether all is well. */
export function agreesWithOpenTofu(seed, count, command) {
  const generated = Array.from({ length: count }, (_, index) => generateProgram(seed, index));
  const verdicts = realVerdicts(OPENTOFU, generated);
  const programs = generated
    .map((program, index) => ({ ...program, ...verdicts[index] }))
    .filter(({ refused }) => !refused);
  const replies = ask(
    command,
    programs.map((program) => request(program, program.value)),
  );
  const having = (wanted) => programs.filter((_, index) => outcome(replies[index]) === wanted);

  const differing = having("differs").sort((a, b) => a.text.length - b.text.length);
  for (const { index, files, probe, value } of differing.slice(0, 40)) {
    console.log(`program ${index}: ${probe}\n  OpenTofu: ${value}`);
    for (const [name, text] of Object.entries(files)) {
      if (text && !name.endsWith("prelude.tf")) console.log(`# ${name}\n${text}`);
    }
  }
  const same = having("same");
  console.table({
    [OPENTOFU.id]: {
      programs: generated.length,
      applied: programs.length,
      "with modules": programs.filter(({ files }) => files["main.tf"]).length,
      "same value": same.filter(({ value }) => value !== "[]").length,
      "both fail": same.filter(({ value }) => value === "[]").length,
      unknown: having("unknown").length,
      disagreements: differing.length,
    },
  });
  return differing.length === 0 && same.length >= generated.length * LEAST_KNOWN_SHARE;
}
