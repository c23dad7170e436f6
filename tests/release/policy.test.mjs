// Version 1 of the policy settings opens whole in the Kubewarden policy.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import yaml from "js-yaml";
import { POLICY } from "../hosts/support/programs.mjs";
import { admission } from "./inputs.mjs";
import { released } from "./surface.mjs";

const settings = yaml.load(released("policy-settings.yaml"));
const module = new WebAssembly.Module(readFileSync(POLICY));

/** As much of a waPC host as one call needs. */
function ask(operation, payload) {
  const request = [operation, JSON.stringify(payload)].map((text) => Buffer.from(text));
  const view = (at, length) => Buffer.from(exports.memory.buffer, at, length);
  let reply;
  const wapc = {
    __guest_request(operationAt, payloadAt) {
      request[0].copy(view(operationAt));
      request[1].copy(view(payloadAt));
    },
    __guest_response(at, length) {
      reply = JSON.parse(view(at, length).toString());
    },
  };
  for (const { name } of WebAssembly.Module.imports(module)) {
    wapc[name] ??= () => assert.fail(`called the import ${name}`);
  }
  const { exports } = new WebAssembly.Instance(module, { wapc });
  exports.wapc_init();
  exports.__guest_call(request[0].length, request[1].length);
  return reply;
}

const judge = (cidr) => ask("validate", { request: admission(cidr), settings });

test("the settings load, with the context in either form", () => {
  assert.equal(ask("validate_settings", settings).valid, true);
  const context = { files: [settings.context] };
  assert.equal(ask("validate_settings", { ...settings, context }).valid, true);
});

test("their reserved networks, context and rule levels all count", () => {
  assert.equal(judge("10.30.0.0/20").accepted, true);

  const overTheOffice = judge("10.20.0.0/20");
  assert.equal(overTheOffice.accepted, false);
  assert.match(overTheOffice.message, /office/);

  const overThePods = judge("10.244.0.0/20");
  assert.equal(overThePods.accepted, true);
  assert.match(overThePods.warnings.join(), /range-overlap/);
});
