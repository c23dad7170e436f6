// Admission with `live: true` in a cluster of 5,000 Nodes, beside plain Rego that reads the same data.
import assert from "node:assert/strict";
import { lookups } from "netvet";
import {
  admissionRequest,
  LIVE,
  pool,
  service,
  serviceCidr,
} from "../../tests/hosts/support/admission.mjs";
import { masked } from "../../tests/hosts/support/kubewarden.mjs";
import { clusterCidr, node, POOLS } from "../dump.mjs";
import { against, goTimer, inRego, quantile, row } from "./timers.mjs";

const NODES = 5000;
const ROUNDS = 15;
const PEER = "plain Rego (the peer)";
const OPA = "OPA with netvet.admit";
const WAPC = "waPC, a new instance a request";

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

const OBJECTS = {
  nodes: times(NODES, node),
  clustercidrs: times(POOLS, clusterCidr),
  servicecidrs: [serviceCidr("kubernetes", "10.224.0.0/16", "fd00:20::/108")],
};

const LAST_NODE = OBJECTS.nodes.at(-1).status.addresses[0].address;

/** Each engine must refuse `bad` before `good` is timed. */
const WORK = [
  { name: "a Service", good: service("10.224.0.20"), bad: service("10.225.0.20") },
  {
    name: "a MetalLB pool",
    good: pool("new", "172.17.0.0/28"),
    bad: pool("new", LAST_NODE.replace(/\d+$/, "192/26")),
    targets: { [OPA]: 3, [WAPC]: 2 },
  },
];

export async function live(rust) {
  const [kubernetes, lists] = [{}, {}];
  for (const { resource, kind, fields } of lookups({ request: admissionRequest(pool("a")) })
    .lookups) {
    const objects = OBJECTS[resource] ?? [];
    kubernetes[resource] = Object.fromEntries(objects.map((item) => [item.metadata.name, item]));
    lists[kind] = JSON.stringify({ items: objects.map((item) => masked(item, fields)) });
  }
  const go = goTimer({ netvet: { settings: LIVE }, kubernetes });
  const engines = {
    [PEER]: inRego(go, "data.plain_live.review"),
    [OPA]: inRego(go, "data.netvet.admission.review"),
    [WAPC]: {
      time: (request, count) =>
        rust.time({ door: "wapc", lists }, { request, settings: LIVE }, count),
      verdict: (reply) => reply.accepted,
    },
  };

  console.log(`Admission among ${NODES} live Nodes, ${ROUNDS} requests each`);
  for (const { name, good, bad, targets } of WORK) {
    const samples = await measure(engines, good, bad);
    console.log();
    row(name, "median ms", "slowest ms", "× peer", "target");
    for (const [engine, sorted] of Object.entries(samples)) {
      const ratio = quantile(sorted, 0.5) / quantile(samples[PEER], 0.5);
      const figures = [quantile(sorted, 0.5), sorted.at(-1), ratio].map((n) => n.toFixed(2));
      row(engine, ...figures, ...against(ratio, targets?.[engine]));
    }
  }
  go.stop();
}

/** Sorted milliseconds for each engine. */
async function measure(engines, good, bad) {
  const samples = Object.fromEntries(Object.keys(engines).map((name) => [name, []]));
  for (const object of [bad, ...times(ROUNDS, () => good)]) {
    for (const [name, engine] of Object.entries(engines)) {
      const { reply, nanoseconds } = await engine.time(admissionRequest(object), 1);
      assert.equal(engine.verdict(JSON.parse(reply)), object === good, `${name}: ${reply}`);
      assert.doesNotMatch(reply, /could not/);
      if (object === good) samples[name].push(nanoseconds[0] / 1e6);
    }
  }
  for (const taken of Object.values(samples)) taken.sort((a, b) => a - b);
  return samples;
}
