// Sets the pod range that netvet claims a script, a Makefile or a playbook gives to `kubeadm`
// against the one that it really gives to a stand-in, which only prints.
import { ask } from "../compare.mjs";
import { Random } from "../generate/random.mjs";
import { realVerdicts } from "../real/verdicts.mjs";
import { generateMakefile } from "./makefiles.mjs";
import { generatePlaybook } from "./playbooks.mjs";
import { generateScript } from "./scripts.mjs";

export const EVALUATORS = [
  { id: "machines-bash-5.2.37", component: "bash", release: "5.2.37", count: 1000 },
  { id: "machines-make-4.4.1", component: "make", release: "4.4.1", count: 600 },
  { id: "machines-playbook-2.20.3", component: "ansible-playbook", release: "2.20.3", count: 120 },
];

const GENERATORS = {
  bash: generateScript,
  make: generateMakefile,
  "ansible-playbook": generatePlaybook,
};

function generate({ component }, seed, index) {
  const random = new Random(`${seed}/${component}/${index}`);
  // No two are alike, so a range shows which assignment won.
  let count = 0;
  const files = GENERATORS[component](
    random,
    () => `172.${16 + (++count >> 4)}.${(count % 16) * 16}.0/20`,
  );
  return { files, text: JSON.stringify(files) };
}

const request = ({ files }) => ({
  op: "describe",
  args: { files: Object.entries(files).map(([name, input]) => ({ name, input })) },
});

function claimed({ result, error }) {
  if (error) return [`failed: ${error.message}`];
  const ranges = result.clusters.flatMap((cluster) => cluster.ranges);
  return ranges.filter(({ role }) => role === "pods").map(({ cidr }) => cidr);
}

/** Prints the shortest wrong claims and the totals, and says whether there was none. */
export function claimsAreReal(judge, seed, count, command) {
  const inputs = Array.from({ length: count }, (_, index) => generate(judge, seed, index));
  const verdicts = realVerdicts(judge, inputs);
  const replies = ask(command, inputs.map(request));
  const all = inputs.map((input, index) => ({
    ...input,
    real: verdicts[index].ranges,
    claims: claimed(replies[index]),
  }));
  const run = all.filter(({ real }) => real.length > 0);
  const wrong = run.filter(({ real, claims }) => claims.some((claim) => !real.includes(claim)));
  wrong.sort((one, other) => one.text.length - other.text.length);
  for (const { files, real, claims } of wrong.slice(0, 5)) {
    console.log(`${judge.component}: ${real}\nnetvet: ${claims}`);
    for (const [name, text] of Object.entries(files)) console.log(`--- ${name}\n${text}`);
  }
  const unknown = run.filter(({ claims }) => claims.length === 0).length;
  console.table({ [judge.id]: { inputs: count, run: run.length, unknown, wrong: wrong.length } });
  return wrong.length === 0 && unknown < run.length;
}
