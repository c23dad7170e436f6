// Version 1 of the policy settings opens whole in the Kubewarden policy.
import assert from "node:assert/strict";
import { test } from "node:test";
import yaml from "js-yaml";
import { askInNode as ask } from "../hosts/support/kubewarden.mjs";
import { admission } from "./inputs.mjs";
import { released } from "./surface.mjs";

const settings = yaml.load(released("policy-settings.yaml"));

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
