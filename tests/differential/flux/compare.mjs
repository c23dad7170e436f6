// Sets netvet's findings on a Flux folder against its findings on what Flux's package makes of it.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { fail } from "../../../scripts/lib/process.mjs";
import { ask } from "../compare.mjs";
import { filesOf, generateInput } from "./inputs.mjs";

/** The release is the one in `judge/go.mod`. */
export const FLUX = { id: "flux-envsubst", count: 6000 };

function askFlux(inputs) {
  const { status, stdout } = spawnSync("go", ["run", "."], {
    cwd: fileURLToPath(new URL("judge", import.meta.url)),
    input: inputs.map((input) => `${JSON.stringify(input)}\n`).join(""),
    stdio: ["pipe", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  if (status !== 0) fail(`could not run ${FLUX.id}: it needs Go 1.26`);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const request = (files) => ({
  op: "validate",
  args: { files: Object.entries(files).map(([name, input]) => ({ name, input })) },
});

/** Both rules say that YAML did not read a string. Only the folder shows that it was an address. */
const statement = ({ severity, rule, message }) =>
  ["wrong-type", "unquoted-ipv6"].includes(rule) ? "no string" : `${severity} ${rule}: ${message}`;

/** What a report says, and whether it leaves the value unknown. */
function outcome({ result, error }) {
  if (error) return { said: `failed: ${error.message}`, isUnknown: false };
  const checked = result.findings.filter(
    ({ severity, rule }) => severity !== "note" && rule !== "unread-addressing",
  );
  return {
    said: checked.map(statement).sort().join("\n"),
    isUnknown: result.findings.some(({ rule }) => rule === "unchecked-value"),
  };
}

/** An input that Flux refuses need only get a report. To call a value unknown is no disagreement, and is counted. */
export function compareSubstitutions(seed, command) {
  const inputs = Array.from({ length: FLUX.count }, (_, index) => generateInput(seed, index));
  const verdicts = askFlux(inputs);
  const onFolders = ask(
    command,
    inputs.map((input) => request(filesOf(input))),
  );
  const onResults = ask(
    command,
    verdicts.map(({ object }) => request({ "web.yaml": object })),
  );
  return inputs.map((input, index) => {
    const { refused, object } = verdicts[index];
    const [found, expected] = [outcome(onFolders[index]), outcome(onResults[index])];
    const gaveUp = !refused && found.isUnknown && !expected.isUnknown && found.said === "";
    const differs = refused
      ? Boolean(onFolders[index].error)
      : !gaveUp && found.said !== expected.said;
    return { input, refused, object, found, expected, gaveUp, differs };
  });
}

export function printSubstitutions(results) {
  const differing = results.filter((one) => one.differs);
  for (const { input, object, found, expected } of differing) {
    console.log(`${JSON.stringify(input.object.spec)} with ${JSON.stringify(input.variables)}`);
    console.log(
      `  Flux makes: ${object}\n  on that: ${expected.said}\n  on the folder: ${found.said}`,
    );
  }
  const substituted = results.filter((one) => !one.refused);
  console.table({
    [FLUX.id]: {
      inputs: results.length,
      substituted: substituted.length,
      "with a finding": substituted.filter((one) => one.expected.said).length,
      "left unknown": substituted.filter((one) => one.gaveUp).length,
      disagreements: differing.length,
    },
  });
}
