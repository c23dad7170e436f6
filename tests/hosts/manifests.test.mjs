// The files under engines/ agree with each other, and with what the core looks up.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { lookups } from "netvet";
import {
  admissionRequest,
  cluster,
  pool,
  readAllYaml,
  readYaml,
  replicated,
  SETTINGS,
  service,
} from "./support/admission.mjs";
import { POLICY } from "./support/programs.mjs";

const metadata = readYaml("engines/kubewarden/metadata.yml");
const policies = readYaml("engines/kubewarden/policy.yaml").items.map(({ spec }) => spec);
const rules = policies.flatMap((policy) => policy.rules);

const sorted = (names) => [...new Set(names)].sort();
const groupOf = (apiVersion) => apiVersion.split("/").at(-2) ?? "";
const isNamed = (rule) => !rule.apiVersions.includes("*");
const resourcesOf = (rules) =>
  sorted(
    rules.flatMap(({ apiGroups, resources }) =>
      apiGroups.flatMap((group) => resources.map((resource) => `${group}/${resource}`)),
    ),
  );
const roleRules = (file, name) =>
  readAllYaml(file).flatMap((role) => (role.metadata.name === name && role.rules) || []);

const LOOKUPS = [service("10.96.0.20"), pool("a", "10.0.0.0/24"), cluster([])].flatMap(
  (object) => lookups({ request: admissionRequest(object), options: { links: [["*"]] } }).lookups,
);
const LOOKED_UP = sorted(
  LOOKUPS.flatMap(({ apiVersions, resource }) =>
    apiVersions.map((apiVersion) => `${groupOf(apiVersion)}/${resource}`),
  ),
);

test("both engines' examples watch the same resources, with the same settings", () => {
  assert.deepEqual(rules, metadata.rules);
  const watched = resourcesOf(readYaml("engines/opa/webhook.yaml").webhooks[0].rules);
  assert.deepEqual(watched, resourcesOf(rules));
  for (const { settings } of policies) assert.deepEqual(settings, SETTINGS);
});

test("the audit scanner finds one group in each policy, one version of each kind, and may list them", () => {
  const groups = policies.map(({ rules }) => sorted(rules.flatMap((rule) => rule.apiGroups)));
  assert.deepEqual(
    groups.map((group) => group.length).filter((count) => count !== 1),
    [],
  );
  assert.equal(sorted(groups.flat()).length, policies.length);
  const audited = rules.filter(isNamed);
  assert(audited.every((rule) => rule.apiVersions.length === 1 && rule.operations[0] === "CREATE"));
  assert.deepEqual(resourcesOf(audited), resourcesOf(rules));
  const allowed = roleRules("engines/kubewarden/rbac.yaml", "netvet-audit");
  assert.deepEqual(resourcesOf(allowed), resourcesOf(audited));
});

test("Kubewarden grants all that is looked up, and no more", () => {
  const kinds = LOOKUPS.flatMap(({ apiVersions, kind }) => apiVersions.map((v) => `${v} ${kind}`));
  for (const { contextAwareResources } of [metadata, ...policies]) {
    const granted = contextAwareResources.map(({ apiVersion, kind }) => `${apiVersion} ${kind}`);
    assert.deepEqual(sorted(granted), sorted(kinds));
  }
  assert.deepEqual(
    resourcesOf(roleRules("engines/kubewarden/rbac.yaml", "netvet-live")),
    LOOKED_UP,
  );
});

test("kube-mgmt replicates all that is looked up, and may", () => {
  const wanted = [...LOOKUPS.map(({ resource }) => resource), "apiservices"];
  assert.deepEqual(sorted(replicated().map(({ resource }) => resource)), sorted(wanted));
  assert.deepEqual(
    resourcesOf(roleRules("engines/opa/rbac.yaml", "netvet-replicator")),
    sorted([...LOOKED_UP, "apiregistration.k8s.io/apiservices"]),
  );
});

test("the policy has the package's version, and what Artifact Hub requires", () => {
  const { version } = readYaml("package.json");
  const policy = (key) => metadata.annotations[`io.kubewarden.policy.${key}`];
  assert.equal(policy("version"), version);
  for (const { module } of policies) {
    assert.equal(module, `registry://${policy("ociUrl")}:v${version}`);
  }
  assert(policy("title") && policy("description"));
  assert(metadata.annotations["io.artifacthub.displayName"]);
});

test("the policy imports only waPC", () => {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(POLICY)));
  assert.deepEqual(sorted(imports.map(({ module }) => module)), ["wapc"]);
});
