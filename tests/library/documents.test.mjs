import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import * as whole from "netvet";
import * as lean from "netvet/documents";
import { loadCases, requestFor } from "../support/conformance.mjs";
import { HEALTHY, OVERLAPPING } from "../support/specs.mjs";

const require = createRequire(import.meta.url);
const filesOf = (texts) => Object.entries(texts).map(([name, input]) => ({ name, input }));
const unreadIn = ({ findings }) =>
  findings.filter(({ rule }) => rule === "unread-addressing").map(({ file }) => file);

test("it has the functions of `netvet`, by import and by require", async () => {
  const forms = [lean, await import("netvet/documents/inline")];
  for (const form of [...forms, require("netvet/documents"), require("netvet/documents/inline")]) {
    assert.deepEqual(Object.keys(form).sort(), Object.keys(whole));
    assert.deepEqual(form.validate(OVERLAPPING), whole.validate(OVERLAPPING));
    assert.deepEqual(unreadIn(form.validate({ name: "main.tf", input: "" })), ["main.tf"]);
  }
  assert.equal(lean.NetvetError, whole.NetvetError);
});

test("every case of one input gets the reply that `netvet` gives", () => {
  const cases = loadCases().flatMap(({ cases }) => cases.filter(({ files }) => !files));
  assert.ok(cases.length > 600);
  for (const one of cases) {
    const request = JSON.stringify(requestFor(one));
    assert.equal(lean.call(request), whole.call(request), one.id);
  }
});

const object = (apiVersion, kind, spec) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: a}\nspec: ${spec}\n`;

for (const [name, input] of Object.entries({
  "main.tf": 'module "cluster" { source = "./cluster" }\n',
  "prod.tfvars": "size = 3\n",
  "plan.json": '{"format_version": "1.2", "planned_values": {}}',
  "apps/kustomization.yaml": "resources: [https://example.com/base]\n",
  "chart/Chart.yaml": "name: a\n",
  "helmfile.yaml": "releases: []\n",
  "fleet.yaml": "helm: {chart: cilium}\n",
  "site.yml": "- hosts: all\n  roles: [k3s]\n",
  "hosts.ini": "[server]\n192.168.1.10\n[agent]\n192.168.1.11\n",
  "up.sh": "kubeadm init --config $CONFIG\n",
  "sync.yaml": object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "{path: ./apps}"),
  "release.yaml": object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "{valuesFrom: [{name: b}]}"),
  "app.yaml": object("argoproj.io/v1alpha1", "Application", "{source: {path: apps}}"),
})) {
  test(`${name} is named as unread, and the document beside it is still checked`, () => {
    const report = lean.validate({
      files: filesOf({ [name]: input, "kubeadm.yaml": OVERLAPPING }),
    });
    assert.deepEqual(unreadIn(report), [name]);
    assert.ok(report.findings.some(({ rule }) => rule === "range-overlap"));

    const alone = lean.validate({ name, input }).findings;
    assert.equal(alone.find(({ rule }) => rule === "unread-addressing").severity, "warning");
  });
}

test("a base that an overlay mends is unread, and no false alarm", () => {
  const files = filesOf({
    "kubeadm.yaml": OVERLAPPING,
    "kustomization.yaml": "resources: [kubeadm.yaml]\npatches: [{path: mend.yaml}]\n",
    "mend.yaml": HEALTHY,
  });
  const report = lean.validate({ files });
  assert.equal(report.valid, true);
  assert.deepEqual(unreadIn(report), ["kubeadm.yaml", "kustomization.yaml", "mend.yaml"]);
});
