import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { validate } from "netvet";
import { netvet, scratch } from "../support/command.mjs";
import { loadCases } from "../support/conformance.mjs";
import { HOST_BITS, kubeadm, node, OVERLAPPING } from "../support/specs.mjs";

/** The SARIF 2.1.0 schema, and the validator that its package brings. */
function sarifValidator() {
  const require = createRequire(import.meta.resolve("@microsoft/jest-sarif"));
  const ajv = new (require("ajv"))({ schemaId: "id" });
  ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  return ajv.compile(require("./schemas/sarif-2.1.0-rtm.5.json"));
}

test("json is the library's report", () => {
  const { stdout } = netvet(["-", "--format=json"], { input: OVERLAPPING });
  assert.deepEqual(JSON.parse(stdout), validate({ name: "<stdin>", input: OVERLAPPING }));
});

test("sarif is valid against the schema, for every kind of finding", (t) => {
  const cases = loadCases().flatMap(({ cases }) => cases.filter(({ input }) => input));
  const files = cases.map(({ name = "a b#é.yaml", input }, i) => [`${i}/${name}`, input]);
  const isValid = sarifValidator();
  for (const [tree, atLeast] of [
    [Object.fromEntries(files), 100],
    [{}, 1],
  ]) {
    const log = JSON.parse(scratch(t, tree).run([".", "--format=sarif"]).stdout);
    assert.ok(isValid(log), JSON.stringify(isValid.errors));
    const [{ results, tool }] = log.runs;
    assert.ok(results.length >= atLeast);
    for (const { ruleId, locations } of results) {
      assert.ok(tool.driver.rules.some(({ id }) => id === ruleId));
      assert.ok(locations[0].physicalLocation.artifactLocation.uri);
    }
  }
});

test("sarif gives the place relative to the checkout, and the safe fix", (t) => {
  const { run, path } = scratch(t, { "a b.yaml": HOST_BITS });
  const [result] = JSON.parse(run([path("a b.yaml"), "--format=sarif"]).stdout).runs[0].results;
  const region = { startLine: 4, startColumn: 14, endLine: 4, endColumn: 27 };
  assert.deepEqual(result.locations[0].physicalLocation, {
    artifactLocation: { uri: "a%20b.yaml" },
    region,
  });
  assert.deepEqual(result.fixes[0].artifactChanges[0].replacements, [
    { deletedRegion: region, insertedContent: { text: "10.244.0.0/16" } },
  ]);
});

test("github gives one workflow command a finding", (t) => {
  const { stdout } = scratch(t, { "a,b:%.yaml": HOST_BITS }).run([".", "--format=github"]);
  const place = "file=a%2Cb%3A%25.yaml,line=4,endLine=4,col=14,endColumn=27";
  assert.match(stdout, new RegExp(`^::warning ${place},title=netvet [a-z-]+::.+\n1 warning in`));
});

test("escapes and workflow commands in values and names stay text, in every output", (t) => {
  const hostile = "\x1b[2J\x9b\u202e\n::error::x ##[error]x\r::add-mask::y";
  const { run } = scratch(t, {
    [`${hostile}.yaml`]: `${kubeadm(JSON.stringify(hostile))}# \x1b[2J\n`,
    "raw.yaml": kubeadm("10.244.0.1/16 # \x1b]0;title\x07 ##vso[task.complete]"),
    "nodes.json": JSON.stringify({
      apiVersion: "v1",
      kind: "List",
      items: [node(hostile, "10.244.0.0/24"), node("::error::x", "10.244.0.0/24")],
    }),
  });
  for (const args of [
    ...["text", "json", "sarif", "github"].map((format) => ["check", `--format=${format}`]),
    ["describe"],
    ["allocate"],
    ["fix", "--diff"],
    ["check", hostile],
  ]) {
    const { stdout, stderr } = run([...args, "."]);
    const output = stdout + stderr;
    assert.notEqual(output, "");
    assert.doesNotMatch(
      output.replace(/[\t\n]/g, ""),
      /[\p{Cc}\u202e]|##(vso)?\[/u,
      args.join(" "),
    );
    assert.doesNotMatch(output, /^\s*::(error::x|add-mask)/m, args.join(" "));
  }
});
