// The policy under the waPC host crates that Kubewarden's evaluator is built on.
import assert from "node:assert/strict";
import { test } from "node:test";
import { admissionRequest, cluster, readYaml, SETTINGS } from "./support/admission.mjs";
import { wapc } from "./support/programs.mjs";

const good = admissionRequest(cluster(["192.168.0.0/16"]));
const overTheOffice = admissionRequest(cluster(["10.20.0.0/16"]));

/** Its pod range is not the admitting cluster's, and cloud-init fills its address in later. */
const workloadControlPlane = {
  apiVersion: "controlplane.cluster.x-k8s.io/v1beta2",
  kind: "KubeadmControlPlane",
  metadata: { name: "demo" },
  spec: {
    kubeadmConfigSpec: {
      clusterConfiguration: {
        controllerManager: { extraArgs: [{ name: "cluster-cidr", value: "192.168.0.0/16" }] },
      },
      initConfiguration: {
        localAPIEndpoint: { advertiseAddress: "{{ ds.meta_data.local_ipv4 }}" },
      },
    },
  },
};

const BAD_SETTINGS = [
  [{ reserved: [] }, /version: 1/],
  [{ version: 2 }, /version: 1/],
  [["10.20.0.0/16"], /settings/],
  [{ version: 1, reserve: [] }, /reserve/],
  [{ version: 1, reserved: ["10.20.0.0/33"] }, /10\.20\.0\.0\/33/],
  [{ version: 1, rules: { "no-such-rule": "off" } }, /no-such-rule/],
  [{ version: 1, context: { input: "networking: [" } }, /context/],
  [{ version: 1, context: { input: "kind: Unheard" } }, /context/],
  [{ version: 1, context: { input: `${SETTINGS.context.input}---\nnet: 10.8.0.0/16` } }, /line 7/],
];

/** Makes a group of calls in one run of the host, which compiles the policy each time. */
function replies(groups) {
  const all = wapc(Object.values(groups).flat());
  return Object.fromEntries(
    Object.entries(groups).map(([name, calls]) => [name, all.splice(0, calls.length)]),
  );
}

const validate = (request, settings = SETTINGS) => ["validate", { request, settings }];
const check = (settings) => ["validate_settings", settings];

const got = replies({
  protocol: [["protocol_version", ""]],
  goodSettings: [
    null,
    {},
    { version: 1 },
    readYaml("engines/kubewarden/policy.yaml").items[0].spec.settings,
  ].map(check),
  badSettings: BAD_SETTINGS.map(([settings]) => check(settings)),
  failures: [
    ["validate", "{"],
    ["validate", "[".repeat(100_000)],
    ["validate", { settings: {} }],
    validate({ ...good, object: null }),
    validate({ ...good, operation: undefined }),
    ...BAD_SETTINGS.map(([settings]) => validate(good, settings)),
  ],
  accepted: [
    validate(good),
    validate(overTheOffice, null),
    validate({
      ...overTheOffice,
      operation: "DELETE",
      object: null,
      oldObject: overTheOffice.object,
    }),
    validate(admissionRequest({ apiVersion: "example.com/v1", kind: "Widget" })),
    validate(admissionRequest(workloadControlPlane)),
  ],
  refused: [validate(overTheOffice), validate(admissionRequest(readYaml("engines/refused.yaml")))],
  warned: [validate(admissionRequest(cluster(["192.168.1.7/16"])))],
});

test("the protocol is v1", () => assert.deepEqual(got.protocol, ["v1"]));

test("no settings, and the example's, are valid", () => {
  for (const reply of got.goodSettings) assert.deepEqual(reply, { valid: true });
});

test("bad settings are refused at load, with the cause", () => {
  for (const [i, [settings, cause]] of BAD_SETTINGS.entries()) {
    assert.equal(got.badSettings[i].valid, false, JSON.stringify(settings));
    assert.match(got.badSettings[i].message, cause);
  }
});

test("a request that cannot be judged is refused", () => {
  for (const [i, reply] of got.failures.entries()) {
    assert.deepEqual([reply.accepted, reply.code], [false, 500], `call ${i}`);
  }
});

test("good objects, deletions and unknown kinds are accepted", () => {
  for (const reply of got.accepted) assert.deepEqual(reply, { accepted: true });
});

test("a range over a reserved network is refused", () => {
  for (const reply of got.refused) {
    assert.equal(reply.accepted, false);
    assert.match(reply.message, /10\.20\.0\.0\/.*office/);
  }
});

test("a warning comes with the acceptance", () => {
  assert.equal(got.warned[0].accepted, true);
  assert.match(got.warned[0].warnings[0], /192\.168\.1\.7\/16/);
});
