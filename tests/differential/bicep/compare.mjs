// Sets the value that netvet gives an expression, in Bicep and as compiled to JSON, against the compiler's.
import { ask } from "../compare.mjs";
import { realVerdicts } from "../real/verdicts.mjs";
import { generateExpression } from "./expressions.mjs";

export const BICEP = { id: "bicep-0.29.47", component: "bicep", release: "0.29.47", count: 400 };

/** Below this, agreement would only show that netvet says nothing. */
const LEAST_KNOWN_SHARE = 0.7;
const SUBNET = "Microsoft.Network/virtualNetworks/subnets";

function literal(value) {
  if (typeof value === "string") return `'${value.replaceAll("'", "\\'")}'`;
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (value === null || typeof value !== "object") return String(value);
  const entries = Object.entries(value).map(([key, part]) => `${key}: ${literal(part)}`);
  return `{ ${entries.join(", ")} }`;
}

/** netvet shows no values, but it says which subnet has host bits set. The control must differ. */
const PROBES = [
  { name: "real", same: "10.0.1.1/24", differs: "10.0.2.1/24" },
  { name: "control", same: "10.0.3.1/24", differs: "10.0.4.1/24" },
];

function inBicep({ text, value = null }) {
  const subnets = PROBES.map(
    ({ name, same, differs }) =>
      `resource ${name}Subnet '${SUBNET}@2024-05-01' = {\n  name: 'a/${name}'\n` +
      `  properties: { addressPrefix: result == ${name} ? '${same}' : '${differs}' }\n}\n`,
  );
  const variables = `var result = ${text}\nvar real = ${literal(value)}\nvar control = [real]\n`;
  return { name: "main.bicep", input: variables + subnets.join("") };
}

function inJson({ compiled, value }) {
  const resources = PROBES.map(({ name, same, differs }) => ({
    type: SUBNET,
    name: `a/${name}`,
    properties: {
      addressPrefix: `[if(equals(variables('result'), variables('${name}')), '${same}', '${differs}')]`,
    },
  }));
  const variables = { result: compiled, real: value, control: [value] };
  const template = { $schema: "deploymentTemplate.json#", variables, resources };
  return { name: "main.json", input: JSON.stringify(template) };
}

function outcome({ refused, reason }, { result, error }) {
  if (error || result.findings.some(({ rule }) => rule === "syntax-error")) return "differs";
  const says = (text) => result.findings.some(({ message }) => message.includes(text));
  const fails = result.findings.some(({ rule }) => rule === "range-function-fails");
  const [real, control] = PROBES;
  // The compiler also refuses what is ill typed, or fails in a branch that is not taken.
  if (refused)
    return fails
      ? "both fail"
      : /Cidr(Host|Subnet)/.test(reason) && says(control.differs)
        ? "differs"
        : "refused";
  if (fails || says(real.differs) || says(control.same)) return "differs";
  return says(real.same) && says(control.differs) ? "same" : "unknown";
}

/** Prints the totals and the shortest disagreements, and says whether all is well. */
export function agreesWithBicep(seed, command) {
  const generated = Array.from({ length: BICEP.count }, (_, index) =>
    generateExpression(seed, index),
  );
  const verdicts = realVerdicts(BICEP, generated);
  const all = generated.map((expression, index) => ({ ...expression, ...verdicts[index] }));
  const compared = (language, expressions, write) => {
    const requests = expressions.map((one) => ({ op: "validate", args: { files: [write(one)] } }));
    const outcomes = ask(command, requests).map((reply, index) =>
      outcome(expressions[index], reply),
    );
    const having = (wanted) => expressions.filter((_, index) => outcomes[index] === wanted);
    const differing = having("differs").sort((a, b) => a.text.length - b.text.length);
    for (const { text, value, reason } of differing.slice(0, 20)) {
      console.log(`${language}: ${text}\n  Bicep: ${reason ?? JSON.stringify(value)}`);
    }
    const kinds = ["same", "both fail", "refused", "unknown", "differs"];
    console.table({
      [`${BICEP.id} ${language}`]: Object.fromEntries(
        kinds.map((kind) => [kind, having(kind).length]),
      ),
    });
    return (
      differing.length === 0 && having("same").length >= expressions.length * LEAST_KNOWN_SHARE
    );
  };
  const accepted = all.filter(({ refused }) => !refused);
  return [compared("source", all, inBicep), compared("JSON", accepted, inJson)].every(Boolean);
}
