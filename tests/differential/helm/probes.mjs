// A probe is a faulty Service whose name is the text to compare, between marks. A report shows
// names, and spells an unknown piece of one as a template.
import { ask } from "../compare.mjs";
import { realVerdicts } from "../real/verdicts.mjs";

/** `text` is a piece of template. */
export const probe = (name, text) =>
  `---\napiVersion: v1\nkind: Service\nmetadata:\n  name: 'q${name}q${text}qq'\n` +
  "spec:\n  ports: [{port: 80}]\n  clusterIP: 10.0.0\n";

const probesIn = (text) => new Set(text.match(/q[a-pr-z0-9-]+q[^'`\n]*?qq/g));

const request = ({ files }) => ({
  op: "validate",
  args: { files: Object.entries(files).map(([name, input]) => ({ name, input })) },
});

function claimed({ result, error }) {
  if (error) return new Set([`failed: ${error.message}`]);
  const refusals = result.findings.filter(({ rule }) => rule === "invalid-address");
  const names = refusals
    .flatMap((finding) => [finding, ...finding.related])
    .map(({ object }) => object);
  return probesIn(names.filter((name) => !/[${]\{|…/.test(name)).join("\n"));
}

/** Prints each value that netvet knows wrongly, and the totals, and says whether there was none. */
export function knowsOnlyRealValues(judge, inputs, command) {
  const verdicts = realVerdicts(
    judge,
    inputs.map((input) => ({ ...input, text: JSON.stringify(input) })),
  );
  const replies = ask(command, inputs.map(request));
  const totals = { inputs: inputs.length, rendered: 0, values: 0, "left unknown": 0, wrong: 0 };
  for (const [index, input] of inputs.entries()) {
    if (verdicts[index].refused) continue;
    const [real, known] = [probesIn(verdicts[index].rendered), claimed(replies[index])];
    const wrong = [...known].filter((value) => !real.has(value));
    totals.rendered += 1;
    totals.values += real.size;
    totals["left unknown"] += [...real].filter((value) => !known.has(value)).length;
    if (wrong.length === 0) continue;
    const names = wrong.map((value) => value.slice(0, value.indexOf("q", 1) + 1));
    const meant = [...real].filter((value) => names.some((name) => value.startsWith(name)));
    console.log(`${judge.id}, input ${index}\n  netvet: ${wrong}\n  real:   ${meant}`);
    if (totals.wrong === 0) console.log(input);
    totals.wrong += wrong.length;
  }
  console.table({ [judge.id]: totals });
  // An evaluator that knew nothing would never be wrong.
  return totals.wrong === 0 && totals["left unknown"] < totals.values / 2;
}
