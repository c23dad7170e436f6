// kubectl, a real API server and the OPA server, set up as docs/policy-engines.md says.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { cluster, readYaml } from "./support/admission.mjs";
import { TestCluster } from "./support/cluster.mjs";
import { eventually } from "./support/eventually.mjs";
import { built, fromRoot } from "./support/programs.mjs";

const OPA_ADDRESS = "127.0.0.1:8443";

const named = (name, object) => ({ ...object, metadata: { ...object.metadata, name } });

const pool = (addresses) => ({
  apiVersion: "metallb.io/v1beta1",
  kind: "IPAddressPool",
  metadata: { name: "public" },
  spec: { addresses },
});

const OVER_THE_OFFICE = cluster(["10.20.0.0/16"]);

/** What the API server alone accepts, with the words that netvet's refusal must hold. */
const FAULTS = [
  ["a ServiceCIDR over the office", readYaml("engines/refused.yaml"), /10\.20\.0\.0\/20.*office/],
  ["a Cluster over the office", OVER_THE_OFFICE, /10\.20\.0\.0\/16.*office/],
  ["a Cluster with pods among its services", cluster(["10.130.0.0/16"]), /10\.128\.0\.0\/12/],
  ["a pool in the service range", pool(["10.96.8.0/24"]), /10\.96\.0\.0\/12/],
];

function definition({ apiVersion, kind }) {
  const [group, name] = apiVersion.split("/");
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}

const site = new TestCluster();
const apply = (object, ...flags) => site.kubectl(["apply", "-f", "-", ...flags], object);
const succeeds = ({ status, stderr }) => assert.equal(status, 0, stderr);
let stopOpa;

function refused({ status, stderr }, words) {
  assert.equal(status, 1);
  assert.match(stderr, /admission webhook "netvet\.example\.com" denied the request/);
  assert.match(stderr, words);
}

before(async () => {
  await site.start();
  for (const object of [OVER_THE_OFFICE, pool([])]) succeeds(apply(definition(object)));
  await eventually(() => succeeds(site.kubectl(["get", "clusters,ipaddresspools"])));
});
after(() => site.stop());

test("the API server alone accepts every fault", () => {
  for (const [, object] of FAULTS) succeeds(apply(object, "--dry-run=server"));
  succeeds(apply(named("legacy", OVER_THE_OFFICE)));
});

test("OPA starts, and the webhook is registered", async () => {
  stopOpa = await site.serve(`https://${OPA_ADDRESS}/health`, built("dist/opa"), [
    ...["run", "--server", "--skip-version-check", "--authorization=basic", "--ignore=*_test.rego"],
    `--addr=${OPA_ADDRESS}`,
    `--tls-cert-file=${site.certificate}`,
    `--tls-private-key-file=${site.key}`,
    fromRoot("engines/opa/policy"),
    fromRoot("engines/opa/settings.yaml"),
  ]);
  const webhook = readFileSync(fromRoot("engines/opa/webhook.yaml"), "utf8")
    .replaceAll("OPA_ADDRESS", OPA_ADDRESS)
    .replaceAll("CA_BUNDLE", readFileSync(site.certificate, "base64"));
  succeeds(apply(webhook));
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
    pool(["192.0.2.0/28"]),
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
  assert.equal(await site.statusOf(`https://${OPA_ADDRESS}/v1/data/netvet/settings`), 401);
});

test("with OPA gone, nothing is admitted unchecked", async () => {
  await stopOpa();
  assert.match(apply(named("later", cluster(["192.168.0.0/16"]))).stderr, /failed calling webhook/);
});
