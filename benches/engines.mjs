// Admission latency in each engine, beside the same Cluster rules in plain Rego.
// Needs Go, and compiles Wasmtime the first time.
import assert from "node:assert/strict";
import {
  admissionRequest,
  admitCall,
  cluster,
  SETTINGS,
} from "../tests/hosts/support/admission.mjs";
import { MODULE } from "../tests/hosts/support/programs.mjs";
import { live } from "./engines/live.mjs";
import {
  against,
  buildTimers,
  goTimer,
  inRego,
  quantile,
  row,
  rustTimer,
} from "./engines/timers.mjs";

// Engines take turns in short batches, so that a busy machine slows them all alike.
const ROUNDS = 50;
const BATCH = 200;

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

await buildTimers();
const rust = rustTimer();
const go = goTimer({ netvet: { settings } });
const goInBrowsersModule = goTimer({ netvet: { settings } }, MODULE);

const byPlainAbi = (timer) => ({
  target: 1,
  time: (request, count) => timer.time({ door: "plain" }, admitCall({ request, settings }), count),
  verdict: (reply) => reply.result.allowed,
});

const PEER = "plain Rego (the peer)";
const WASMTIME = "Wasmtime, the browser's module";
const ENGINES = {
  [PEER]: inRego(go, "data.plain.review"),
  [WASMTIME]: byPlainAbi(rust),
  "wazero, the server's module": byPlainAbi(go),
  "wazero, the browser's module": byPlainAbi(goInBrowsersModule),
  "OPA with netvet.admit": inRego(go, "data.netvet.admission.review"),
  "waPC, a new instance a request": {
    target: 1.5,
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
      if (name === WASMTIME) memory.push(batch.memory);
      const warmingUp = round === 0;
      if (!warmingUp) samples[name].push(...batch.nanoseconds.map((ns) => ns / 1000));
    }
  }
  for (const times of Object.values(samples)) times.sort((a, b) => a - b);
  return { samples, memory };
}

console.log(
  `Admission of a dual-stack Cluster, JSON in to JSON out, ${ROUNDS * BATCH} requests each`,
);
for (const work of WORK) {
  const { samples, memory } = await measure(work);
  console.log();
  row(work.name, "median µs", "p99 µs", "× peer", "target");
  for (const [name, times] of Object.entries(samples)) {
    const ratio = quantile(times, 0.5) / quantile(samples[PEER], 0.5);
    row(
      name,
      ...[0.5, 0.99].map((q) => quantile(times, q).toFixed(0)),
      ratio.toFixed(2),
      ...against(ratio, ENGINES[name].target),
    );
  }
  console.log(
    `memory of the Wasmtime instance: ${memory[0] / 1024} KiB before, ${memory.at(-1) / 1024} KiB after`,
  );
}
go.stop();
goInBrowsersModule.stop();
console.log();
await live(rust);
rust.stop();
