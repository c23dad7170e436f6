// The two programs that time an engine from within, and how their figures are printed.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { run } from "../../scripts/lib/process.mjs";
import { buildPolicy, buildServerModule } from "../../scripts/lib/steps.mjs";
import { fromRoot, MODULE, POLICY, SERVER_MODULE } from "../../tests/hosts/support/programs.mjs";

const HOST_CRATE = "tests/hosts/wapc-host";
const GO_TIMER = fromRoot("target/engines/timer");
const GO_DATA = fromRoot("target/engines/timer-data.json");

export async function buildTimers() {
  await buildPolicy();
  await buildServerModule();
  run("cargo", ["build", "--quiet", "--locked", "--manifest-path", `${HOST_CRATE}/Cargo.toml`]);
  run("go", ["build", "-C", "engines/opa/internal/timer", "-o", GO_TIMER]);
}

export const rustTimer = () =>
  startTimer(fromRoot(`${HOST_CRATE}/target/debug/timer`), [MODULE, POLICY]);

/** `data` is OPA's whole store. */
export function goTimer(data, module = SERVER_MODULE) {
  writeFileSync(GO_DATA, JSON.stringify(data));
  const policies = ["benches/engines", "engines/opa/policy"].map(fromRoot);
  return startTimer(GO_TIMER, [module, GO_DATA, ...policies]);
}

function startTimer(program, args) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async time(subject, payload, count) {
      child.stdin.write(
        `${JSON.stringify({ ...subject, payload: JSON.stringify(payload), count })}\n`,
      );
      const { value } = await lines.next();
      assert(value, `${program} stopped`);
      return JSON.parse(value);
    },
    stop: () => child.stdin.end(),
  };
}

export const inRego = (go, query) => ({
  time: (request, count) =>
    go.time(
      { query },
      { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request },
      count,
    ),
  verdict: (reply) => reply.response.allowed,
});

export const quantile = (sorted, q) => sorted[Math.ceil(sorted.length * q) - 1];

/** The cell that holds a ratio to its target, if it has one. */
export const against = (ratio, target) =>
  target === undefined ? [] : [`≤ ${target}, ${ratio <= target ? "met" : "MISSED"}`];

export const row = (name, ...cells) =>
  console.log(name.padEnd(34) + cells.map((cell) => cell.padStart(15)).join(""));
