// Both engines with `live: true`, fed from a real API server under the shipped RBAC.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import {
  admissionRequest,
  cluster,
  LIVE,
  pool,
  readYaml,
  SETTINGS,
  service,
  serviceCidr,
} from "./support/admission.mjs";
import { TestCluster } from "./support/cluster.mjs";
import { eventually } from "./support/eventually.mjs";
import { servedBy, startWapcHost } from "./support/kubewarden.mjs";
import { fromRoot } from "./support/programs.mjs";
import { replicate } from "./support/replicator.mjs";
import { OPA, REPLICATOR_TOKEN, refused, startWebhook, succeeds } from "./support/webhook.mjs";

const LINKED = { ...LIVE, links: [["*"]] };

const workload = (name, pods, services) => ({
  ...cluster([pods], [services]),
  metadata: { name, namespace: "default" },
});

const LAN = pool("lan", "192.168.10.200-192.168.10.220");
const EAST = workload("east", "10.1.0.0/16", "10.2.0.0/16");
const RESIDENTS = [
  {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "kubeadm-config", namespace: "kube-system" },
    data: { ClusterConfiguration: SETTINGS.context.input },
  },
  {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name: "n1" },
    spec: { podCIDRs: ["10.244.1.0/24"] },
    status: { addresses: [{ type: "InternalIP", address: "192.168.10.11" }] },
  },
  serviceCidr("added", "10.112.0.0/20"),
  LAN,
  EAST,
];

const GOOD_POOL = pool("new", "192.168.10.221-192.168.10.230");

/** What pasted settings get wrong, with the words that a refusal must hold. */
const CASES = [
  ["a pool over another", pool("new", "192.168.10.210-192.168.10.230"), /IPAddressPool\/lan/],
  [
    "a ServiceCIDR over a node",
    serviceCidr("new", "192.168.10.0/25"),
    /192\.168\.10\.11.*Node\/n1/,
  ],
  ["a Cluster over a linked one", workload("west", "10.1.0.0/16", "10.3.0.0/16"), /Cluster\/east/],
  ["a Service in an added ServiceCIDR", service("10.112.0.20")],
];
const NEIGHBOURS = [
  ["a pool in kubeadm's pod range", pool("new", "10.244.9.0/24"), /ConfigMap\/kubeadm-config/],
  ["a pool beside another", GOOD_POOL],
  ["a pool that grows", pool("lan", "192.168.10.200-192.168.10.230")],
  ["a ServiceCIDR in free space", serviceCidr("new", "10.113.0.0/20")],
  ["a Cluster in free space", workload("west", "10.4.0.0/16", "10.3.0.0/16")],
];

const site = new TestCluster();
const asAccount = (account) => (path) => site.get(path, `system:serviceaccount:${account}`);
const grant = (engine) =>
  succeeds(site.apply(readFileSync(fromRoot(`engines/${engine}/rbac.yaml`), "utf8")));
const host = startWapcHost();

before(async () => {
  await site.start();
  await site.define(LAN, EAST);
  for (const object of RESIDENTS) succeeds(site.apply(object));
  await eventually(() => succeeds(site.kubectl(["get", "servicecidr", "kubernetes"])));
});
after(() => {
  host.stop();
  return site.stop();
});

test("Kubewarden", async (t) => {
  const fromCluster = servedBy(asAccount("kubewarden:policy-server"));
  const judge = (object, settings = LINKED) =>
    host.ask("validate", { request: admissionRequest(object), settings }, fromCluster);

  await t.test("pasted settings alone get each case wrong", async () => {
    for (const [name, object, words] of CASES) {
      assert.equal((await judge(object, SETTINGS)).accepted, Boolean(words), name);
    }
  });

  await t.test("until the RBAC is applied, the calls fail, and that refuses", async () => {
    const { accepted, code, message } = await judge(GOOD_POOL);
    assert.deepEqual([accepted, code], [false, 500]);
    assert.match(message, /ConfigMap.*forbidden/);
    grant("kubewarden");
    await eventually(async () => assert.deepEqual(await judge(GOOD_POOL), { accepted: true }));
  });

  for (const [name, object, words] of [...CASES, ...NEIGHBOURS]) {
    await t.test(`${name} is ${words ? "refused" : "admitted"}`, async (t) => {
      const reply = await judge(object);
      if (!words) return assert.deepEqual(reply, { accepted: true });
      assert.deepEqual([reply.accepted, reply.code], [false, 403], reply.message);
      assert.match(reply.message, words);
      t.diagnostic(reply.message);
    });
  }

  await t.test("what the cluster holds passes an audit, which admits it anew", async () => {
    const asScanner = asAccount("kubewarden:audit-scanner");
    const audited = [];
    for (const { apiGroups, apiVersions, resources } of readYaml("engines/kubewarden/metadata.yml")
      .rules) {
      const api = apiGroups[0] ? `apis/${apiGroups[0]}` : "api";
      for (const resource of apiVersions[0] === "*" ? [] : resources) {
        const { status, body } = await asScanner(`/${api}/${apiVersions[0]}/${resource}`);
        if (status === 404) continue;
        const { apiVersion, kind, items } = JSON.parse(body);
        assert.equal(status, 200, body);
        audited.push(...items.map((item) => ({ apiVersion, kind: kind.slice(0, -4), ...item })));
      }
    }
    const kinds = new Set(audited.map(({ kind }) => kind));
    assert.deepEqual([...kinds], ["Service", "ServiceCIDR", "Cluster", "IPAddressPool"]);
    for (const object of audited) assert.deepEqual(await judge(object), { accepted: true });
  });
});

test("OPA", async (t) => {
  // Among several ServiceCIDRs, a dry run refuses a good Service at random.
  const tryOut = (object) =>
    object.kind === "Service" ? site.apply(object) : site.apply(object, "--dry-run=server");
  const putAs = (token) => (path, value) => site.put(`${OPA}${path}`, value, token);
  await startWebhook(site, site.write("live.json", { netvet: { settings: LINKED } }));

  await t.test("until the cluster is replicated, a request is refused", () =>
    eventually(() => refused(tryOut(GOOD_POOL), /not replicated.*nodes/)),
  );

  await t.test("only the replicator may write, and only the cluster's objects", async () => {
    assert.equal((await putAs("another")("/v1/data/kubernetes/nodes", {})).status, 401);
    assert.equal((await putAs(REPLICATOR_TOKEN)("/v1/data/netvet/settings", {})).status, 401);
    grant("opa");
    await eventually(async () => {
      await replicate(asAccount("opa:opa"), putAs(REPLICATOR_TOKEN));
      succeeds(tryOut(GOOD_POOL));
    });
  });

  for (const [name, object, words] of [...CASES, ...NEIGHBOURS]) {
    await t.test(`${name} is ${words ? "refused" : "admitted"}`, () => {
      const outcome = tryOut(object);
      if (words) refused(outcome, words);
      else assert.deepEqual([outcome.status, outcome.stderr], [0, ""]);
    });
  }
});
