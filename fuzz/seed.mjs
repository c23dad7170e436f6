// Writes the fuzzers' starting inputs to fuzz/corpus, from the conformance cases and the rules' examples.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { rules } from "netvet";
import { PRELUDE } from "../tests/differential/terraform/grammar.mjs";
import { generateProgram } from "../tests/differential/terraform/programs.mjs";

const folder = new URL("../tests/conformance/", import.meta.url);
const cases = readdirSync(folder)
  .flatMap((name) => readFileSync(new URL(name, folder), "utf8").split("\n"))
  .filter(Boolean)
  .map((line) => JSON.parse(line));
const texts = [
  ...cases.filter((own) => own.input !== undefined),
  ...rules().map(({ bad, old }) => ({ input: bad, old })),
];

const object = {
  apiVersion: "v1",
  kind: "Node",
  metadata: { name: "a" },
  spec: { podCIDR: "10.1.0.0/24" },
};
const reserved = ["10.1.0.0/16 dev eth0\n2: eth1: <UP>\n  inet 10.2.0.1/24", { cidr: "fd00::/8" }];
const options = {
  kubernetesVersion: "1.34",
  grouping: "one",
  reserved,
  rules: { "lost-key": "off" },
};
const request = { uid: "1", operation: "UPDATE", object, oldObject: object };
const files = texts.slice(-3).map(({ input }, index) => ({ name: `a/${index}/b.yaml`, input }));
const requests = [
  ...cases.filter((own) => own.op).map(({ op, args }) => ({ op, args })),
  ...["validate", "fix", "describe", "allocate"].map((op) => ({ op, args: { files, options } })),
  { op: "admit", args: { request, context: { files }, options } },
  {
    op: "suggest",
    args: { nodes: 9, podsPerNode: 9, services: 9, families: ["IPv6", "IPv4"], avoid: reserved },
  },
  {
    op: "settings",
    args: { input: "version: 1\nrules: {lost-key: off}\nexclude: [a]\nstrict: true" },
  },
];

/** In the order of the target's files. */
function terraformFolder(index) {
  const { files, result } = generateProgram("fuzz", index);
  const root = `${PRELUDE}${files["main.tf"] ?? ""}resource "aws_subnet" "a" {\n  cidr_block = ${result}\n}\n`;
  const called = files[`m${index}/main.tf`] ?? "";
  return [root.replace(`./m${index}`, "./m"), called, files["terraform.tfvars"] ?? ""].join("\f");
}
const terraformCases = cases
  .flatMap((own) => own.files ?? [])
  .filter(({ name }) => /\.tf$|plan\.json$/.test(name))
  .map(({ name, input }) => (name.endsWith(".tf") ? input : `\f\f\f\f\f${input}`));

const machines = new URL("../tests/core/machines/", import.meta.url);

const seeds = {
  cloud_templates: [
    readFileSync(new URL("../tests/core/cloud-templates.txt", import.meta.url), "utf8"),
  ],
  machines: readdirSync(machines).map((name) => readFileSync(new URL(name, machines), "utf8")),
  terraform: [
    ...Array.from({ length: 400 }, (_, index) => terraformFolder(index)),
    ...terraformCases,
    readFileSync(new URL("../tests/core/terraform-folder.txt", import.meta.url), "utf8"),
  ],
  read: texts.map(({ input, old }) => (old ? `${input}\f${old}` : input)),
  call: requests.map((own) => JSON.stringify(own)),
};
for (const [target, inputs] of Object.entries(seeds)) {
  const corpus = new URL(`corpus/${target}/`, import.meta.url);
  mkdirSync(corpus, { recursive: true });
  for (const [index, input] of inputs.entries())
    writeFileSync(new URL(`seed-${index}`, corpus), input);
}
