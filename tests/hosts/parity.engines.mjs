// Every conformance case, in every host. The native build is the reference.
import assert from "node:assert/strict";
import { test } from "node:test";
import yaml from "js-yaml";
import { call } from "../../pkg/index.js";
import { launchBrowser, serve } from "../support/browser.mjs";
import { judge, loadCases, requestFor } from "../support/conformance.mjs";
import { admissionRequest, admitCall } from "./support/admission.mjs";
import { startOpa } from "./support/opa.mjs";
import { fromRoot, native, wapc, wasmtime, wazero } from "./support/programs.mjs";

const BYSTANDER = { apiVersion: "v1", kind: "Service", metadata: { name: "bystander" } };

/** The documents of a text, if they are all Kubernetes objects. */
function objectsIn(text = "") {
  try {
    const documents = yaml.loadAll(text, null, { json: true }).filter(Boolean);
    const allObjects = documents.every(
      (d) => typeof d.apiVersion === "string" && typeof d.kind === "string",
    );
    return allObjects ? documents : [];
  } catch {
    return [];
  }
}

/**
 * A verdict case as admission requests: each object in turn, with the others as context.
 * Text that no API server would pass on, such as an inventory, is the context of a plain Service.
 */
function admissionsFor(testCase) {
  const { id, input, name, old, kubernetesVersion } = testCase;
  const admission = (request, context) => ({
    id,
    request,
    settings: { version: 1, kubernetesVersion, context },
  });
  const objects = objectsIn(input);
  if (objects.length === 0) return [admission(admissionRequest(BYSTANDER), { input, name })];
  return objects.map((object) => {
    const others = objects.filter((other) => other !== object);
    const previous = objectsIn(old).find(
      (o) => o.kind === object.kind && o.metadata?.name === object.metadata?.name,
    );
    return admission(
      admissionRequest(object, previous),
      others.length > 0 ? { input: others } : undefined,
    );
  });
}

async function chromium(requests) {
  const [server, browser] = [await serve(fromRoot("pkg")), await launchBrowser()];
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}index.js`);
    return await page.evaluate(async (requests) => {
      const netvet = await import(location.href);
      await netvet.init();
      return requests.map((request) => netvet.call(request));
    }, requests);
  } finally {
    await browser.close();
    await server.close();
  }
}

test("every case gets the same answer in every host", async (t) => {
  const cases = loadCases().flatMap((file) => file.cases);
  const verdictCases = cases.filter(({ op }) => !op);
  const admissions = verdictCases.flatMap(admissionsFor);
  const subjects = [...cases, ...admissions];
  const requests = [...cases.map(requestFor), ...admissions.map(admitCall)].map((r) =>
    JSON.stringify(r),
  );
  const expected = native(requests);
  const replyTo = new Map(subjects.map((subject, i) => [subject, JSON.parse(expected[i])]));
  const verdicts = admissions.map((admission) => replyTo.get(admission).result?.allowed);
  const [allowed, refused, failed] = [true, false, undefined].map(
    (verdict) => verdicts.filter((v) => v === verdict).length,
  );
  t.diagnostic(
    `${cases.length} cases; as admissions, ${allowed} allowed, ${refused} refused, ${failed} not judged`,
  );
  assert(failed < Math.min(allowed, refused), "too few admissions get a verdict to compare");

  await t.test("the native replies are right", () => {
    for (const c of cases) assert.deepEqual(judge(c, replyTo.get(c)), [], c.id);
  });

  const node = (requests) => requests.map((request) => call(request));
  for (const [name, host] of Object.entries({
    Node: node,
    Chromium: chromium,
    Wasmtime: wasmtime,
    wazero,
  })) {
    await t.test(`${name} gives the same bytes`, async () => {
      const replies = await host(requests);
      for (const [i, { id }] of subjects.entries()) assert.equal(replies[i], expected[i], id);
    });
  }

  await t.test("a new object is admitted exactly when its file is valid", (t) => {
    // In a file, a template is unknown; in an admitted object, it is plain text.
    const lone = verdictCases.filter(
      (c) => !c.old && objectsIn(c.input).length === 1 && !/\$\{|\{\{/.test(c.input),
    );
    const differing = lone.filter((c) => {
      const admission = admissions.find(({ id }) => id === c.id);
      return replyTo.get(admission).result?.allowed !== replyTo.get(c).result.valid;
    });
    assert.deepEqual(
      differing.map(({ id }) => id),
      [],
    );
    assert.equal(new Set(lone.map((c) => replyTo.get(c).result.valid)).size, 2);
    t.diagnostic(`${lone.length} cases are one new object`);
  });

  await t.test("waPC gives the same verdict, message and warnings", () => {
    const replies = wapc(
      admissions.map(({ request, settings }) => ["validate", { request, settings }]),
    );
    for (const [i, admission] of admissions.entries()) {
      const { result, error } = replyTo.get(admission);
      const { accepted, message, warnings } = replies[i];
      const wanted = error
        ? [false, `netvet could not check this request: ${error.message}`, undefined]
        : [result.allowed, result.status?.message, result.warnings];
      assert.deepEqual([accepted, message, warnings], wanted, admission.id);
    }
  });

  await t.test("OPA gives the same reports and responses", async (t) => {
    const opa = await startOpa();
    t.after(opa.stop);
    async function agrees(subject, expression, input) {
      const [got, wanted] = [await opa.evaluate(expression, input), replyTo.get(subject)];
      if (wanted.error)
        assert.match(JSON.stringify(got.error), new RegExp(wanted.error.code), subject.id);
      else assert.deepEqual(got, wanted, subject.id);
    }
    const response = "data.netvet.admission.response with data.netvet.settings as input.settings";
    await Promise.all([
      ...verdictCases.map((c) => agrees(c, "netvet.validate(input)", requestFor(c).args)),
      ...admissions.map((admission) => agrees(admission, response, admission)),
    ]);
  });
});
