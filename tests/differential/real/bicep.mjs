import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fail } from "../../../scripts/lib/process.mjs";

/** Each expression's `{value, compiled}`, where `compiled` is as ARM's JSON has it, or `{refused, reason}`. */
export function bicepVerdicts(bin, inputs) {
  const folder = mkdtempSync(join(tmpdir(), "netvet-bicep-"));
  const verdicts = inputs.map(() => ({}));
  /** Compiles a line for each expression, less those that are refused, until none is. */
  function compile(command, name, line, first = "") {
    for (;;) {
      const lines = (write) =>
        inputs.map(({ text }, at) => (verdicts[at].refused ? "" : write(`p${at}`, text)));
      writeFileSync(join(folder, "used.bicep"), lines((key) => `param ${key} array`).join("\n"));
      writeFileSync(join(folder, name), [first, ...lines(line)].join("\n"));
      const { status, stdout, stderr } = bicep(bin, folder, [command, name, "--stdout"]);
      if (status === 0) return JSON.parse(stdout);
      const errors = [...stderr.matchAll(/all\.bicep\w*\((\d+),\d+\) : Error (.*)/g)];
      if (errors.length === 0) fail(`bicep failed: ${stderr.slice(0, 2000)}`);
      for (const [, number, reason] of errors) verdicts[number - 2] = { refused: true, reason };
    }
  }
  try {
    const assigned = (key, text) => `param ${key} = [${text}]`;
    const built = compile("build-params", "all.bicepparam", assigned, "using 'used.bicep'");
    const { parameters } = JSON.parse(built.parametersJson);
    const { variables } = compile("build", "all.bicep", (key, text) => `var ${key} = ${text}`);
    return verdicts.map((verdict, at) =>
      verdict.refused
        ? verdict
        : { value: parameters[`p${at}`].value[0], compiled: variables[`p${at}`] },
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function bicep(bin, folder, args) {
  writeFileSync(join(folder, "bicepconfig.json"), '{"analyzers": {"core": {"enabled": false}}}');
  const env = {
    HOME: folder,
    CONDA_PREFIX: join(bin, ".."),
    DOTNET_ROOT: join(bin, "../lib/dotnet"),
    DOTNET_ROLL_FORWARD: "Major",
    DOTNET_CLI_TELEMETRY_OPTOUT: "1",
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
  };
  return spawnSync(join(bin, "bicep"), args, {
    cwd: folder,
    env,
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
}
