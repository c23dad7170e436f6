// Admission latency in each engine, beside the same Cluster rules in plain Rego.
// Needs Go, and compiles Wasmtime the first time.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { run } from "../scripts/lib/process.mjs";
import {
  admissionRequest,
  admitCall,
  cluster,
  SETTINGS,
} from "../tests/hosts/support/admission.mjs";
import { fromRoot, MODULE, POLICY } from "../tests/hosts/support/programs.mjs";

// Engines take turns in short batches, so that a busy machine slows them all alike.
const ROUNDS = 50;
const BATCH = 200;

const HOST_CRATE = "tests/hosts/wapc-host";
const GO_TIMER = fromRoot("target/engines/timer");

/** The Rego rules know nothing of `context`, so neither side is given one. */
const settings = { version: 1, reserved: SETTINGS.reserved };

const WORK = [
  {
    name: "allowed",
    allowed: true,
    object: cluster(["192.168.0.0/16", "fd00:10::/56"], ["10.128.0.0/12", "fd00:20::/108"]),
  },
  {
    name: "refused",
    allowed: false,
    object: cluster(["10.20.0.0/16", "fd00:10::/56"], ["10.128.0.0/12", "fd00:20::/108"]),
  },
];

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

run(process.execPath, ["scripts/build-engines.mjs"]);
run("cargo", ["build", "--quiet", "--locked", "--manifest-path", `${HOST_CRATE}/Cargo.toml`]);
run("go", ["build", "-C", "engines/opa/internal/timer", "-o", GO_TIMER]);

const rust = startTimer(fromRoot(`${HOST_CRATE}/target/debug/timer`), [MODULE, POLICY]);
const go = startTimer(GO_TIMER, [
  MODULE,
  JSON.stringify({ netvet: { settings } }),
  fromRoot("benches/engines/cluster.rego"),
  fromRoot("engines/opa/policy"),
]);

const review = (request) => ({
  apiVersion: "admission.k8s.io/v1",
  kind: "AdmissionReview",
  request,
});
const inRego = (query) => ({
  time: (request, count) => go.time({ query }, review(request), count),
  verdict: (reply) => reply.response.allowed,
});
const byPlainAbi = (timer) => ({
  time: (request, count) => timer.time({ door: "plain" }, admitCall({ request, settings }), count),
  verdict: (reply) => reply.result.allowed,
});

const PEER = "plain Rego (the peer)";
const ENGINES = {
  [PEER]: inRego("data.plain.review"),
  Wasmtime: byPlainAbi(rust),
  wazero: byPlainAbi(go),
  "OPA with netvet.admit": inRego("data.netvet.admission.review"),
  "waPC, a new instance a request": {
    time: (request, count) => rust.time({ door: "wapc" }, { request, settings }, count),
    verdict: (reply) => reply.accepted,
  },
};

/** Sorted microseconds for each engine, and Wasmtime's memory after each round. */
async function measure({ object, allowed }) {
  const request = admissionRequest(object);
  const samples = Object.fromEntries(Object.keys(ENGINES).map((name) => [name, []]));
  const memory = [];
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, engine] of Object.entries(ENGINES)) {
      const batch = await engine.time(request, BATCH);
      assert.equal(engine.verdict(JSON.parse(batch.reply)), allowed, `${name}: ${batch.reply}`);
      if (name === "Wasmtime") memory.push(batch.memory);
      const warmingUp = round === 0;
      if (!warmingUp) samples[name].push(...batch.nanoseconds.map((ns) => ns / 1000));
    }
  }
  for (const times of Object.values(samples)) times.sort((a, b) => a - b);
  return { samples, memory };
}

const quantile = (sorted, q) => sorted[Math.ceil(sorted.length * q) - 1];
const row = (name, ...cells) =>
  console.log(name.padEnd(32) + cells.map((cell) => cell.padStart(13)).join(""));

console.log(
  `Admission of a dual-stack Cluster, JSON in to JSON out, ${ROUNDS * BATCH} requests each`,
);
for (const work of WORK) {
  const { samples, memory } = await measure(work);
  console.log();
  row(work.name, "median µs", "p99 µs", "× peer", "target");
  for (const [name, times] of Object.entries(samples)) {
    const ratio = quantile(times, 0.5) / quantile(samples[PEER], 0.5);
    const target = ["Wasmtime", "wazero"].includes(name)
      ? [ratio <= 1 ? "≤ 1, met" : "≤ 1, MISSED"]
      : [];
    row(
      name,
      ...[0.5, 0.99].map((q) => quantile(times, q).toFixed(0)),
      ratio.toFixed(2),
      ...target,
    );
  }
  console.log(
    `memory of the Wasmtime instance: ${memory[0] / 1024} KiB before, ${memory.at(-1) / 1024} KiB after`,
  );
}
rust.stop();
go.stop();
