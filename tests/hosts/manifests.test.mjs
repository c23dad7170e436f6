import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readYaml, SETTINGS } from "./support/admission.mjs";
import { POLICY } from "./support/programs.mjs";

const metadata = readYaml("engines/kubewarden/metadata.yml");
const { spec } = readYaml("engines/kubewarden/policy.yaml");

test("both engines' examples watch the same resources, with the same settings", () => {
  assert.deepEqual(spec.rules, metadata.rules);
  assert.deepEqual(readYaml("engines/opa/webhook.yaml").webhooks[0].rules, metadata.rules);
  assert.deepEqual(spec.settings, SETTINGS);
});

test("the policy has the package's version", () => {
  const { version } = readYaml("package.json");
  assert.equal(metadata.annotations["io.kubewarden.policy.version"], version);
  assert(spec.module.endsWith(`:v${version}`));
});

test("the policy imports only waPC, and cannot call on the host's capabilities", () => {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(POLICY)));
  assert.deepEqual(imports.map(({ module, name }) => `${module}.${name}`).sort(), [
    "wapc.__guest_error",
    "wapc.__guest_request",
    "wapc.__guest_response",
  ]);
});
