// kubectl, a real API server and the OPA server, set up as docs/policy-engines.md says.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { cluster, pool, readYaml } from "./support/admission.mjs";
import { TestCluster } from "./support/cluster.mjs";
import { eventually } from "./support/eventually.mjs";
import { fromRoot } from "./support/programs.mjs";
import { OPA, refused, startWebhook, succeeds } from "./support/webhook.mjs";

const named = (name, object) => ({ ...object, metadata: { ...object.metadata, name } });

const OVER_THE_OFFICE = cluster(["10.20.0.0/16"]);

/** What the API server alone accepts, with the words that netvet's refusal must hold. */
const FAULTS = [
  ["a ServiceCIDR over the office", readYaml("engines/refused.yaml"), /10\.20\.0\.0\/20.*office/],
  ["a Cluster over the office", OVER_THE_OFFICE, /10\.20\.0\.0\/16.*office/],
  ["a Cluster with pods among its services", cluster(["10.130.0.0/16"]), /10\.128\.0\.0\/12/],
  ["a pool in the service range", pool("public", "10.96.8.0/24"), /10\.96\.0\.0\/12/],
];

const site = new TestCluster();
const apply = (object, ...flags) => site.apply(object, ...flags);
let stopOpa;

before(async () => {
  await site.start();
  await site.define(OVER_THE_OFFICE, pool("public"));
});
after(() => site.stop());

test("the API server alone accepts every fault", () => {
  for (const [, object] of FAULTS) succeeds(apply(object, "--dry-run=server"));
  succeeds(apply(named("legacy", OVER_THE_OFFICE)));
});

test("OPA starts, and the webhook is registered", async () => {
  stopOpa = await startWebhook(site, fromRoot("engines/opa/settings.yaml"));
  await eventually(() => refused(apply(OVER_THE_OFFICE, "--dry-run=server"), /office/));
});

for (const [fault, object, words] of FAULTS) {
  test(`${fault} is refused, and not stored`, (t) => {
    const outcome = apply(object);
    refused(outcome, words);
    t.diagnostic(outcome.stderr.trim());
    assert.match(site.kubectl(["get", "-f", "-"], object).stderr, /NotFound/);
  });
}

test("good objects are admitted without a word", () => {
  const service = { apiVersion: "v1", kind: "Service", spec: { ports: [{ port: 80 }] } };
  const serviceCidr = { ...readYaml("engines/refused.yaml"), spec: { cidrs: ["10.112.0.0/20"] } };
  for (const object of [
    cluster(["192.168.0.0/16"]),
    pool("public", "192.0.2.0/28"),
    service,
    serviceCidr,
  ]) {
    const { stdout, stderr } = apply(named("good", object));
    assert.equal(stderr, "");
    assert.match(stdout, /good created/);
  }
});

test("kubectl prints netvet's warning, and the object is admitted", (t) => {
  const outcome = apply(named("host-bits", cluster(["192.168.1.7/16"])));
  succeeds(outcome);
  assert.match(outcome.stderr, /^Warning: .*192\.168\.1\.7\/16/);
  t.diagnostic(outcome.stderr.trim());
});

test("an update is refused for a new fault, but not for one that the object had", () => {
  refused(apply(named("good", OVER_THE_OFFICE)), /office/);
  succeeds(site.kubectl(["label", "cluster", "legacy", "team=network"]));
  succeeds(site.kubectl(["delete", "cluster", "legacy"]));
});

test("OPA serves nothing but the webhook", async () => {
  assert.equal(await site.statusOf(`${OPA}/v1/data/netvet/settings`), 401);
});

test("with OPA gone, nothing is admitted unchecked", async () => {
  await stopOpa();
  assert.match(apply(named("later", cluster(["192.168.0.0/16"]))).stderr, /failed calling webhook/);
});
