// Sets the address that netvet gives each host against the one that `ansible-inventory` gives it.
import { ask } from "../compare.mjs";
import { realVerdicts } from "../real/verdicts.mjs";
import { generateInventory } from "./inventories.mjs";

export const ANSIBLE = {
  id: "ansible-2.20.3",
  component: "ansible",
  release: "2.20.3",
  count: 400,
};

const request = ({ files }) => ({
  op: "describe",
  args: { files: Object.entries(files).map(([name, input]) => ({ name, input })) },
});

function addresses({ result, error }) {
  if (error) return [`failed: ${error.message}`];
  const all = result.clusters.flatMap((cluster) => cluster.addresses);
  return all.map(({ node, address }) => `${node} ${address}`).sort();
}

/** Prints each disagreement and the totals, and says whether there was none. */
export function agreesWithAnsible(seed, command) {
  const inventories = Array.from({ length: ANSIBLE.count }, (_, index) =>
    generateInventory(seed, index),
  );
  const verdicts = realVerdicts(ANSIBLE, inventories);
  const replies = ask(command, inventories.map(request));
  let disagreements = 0;
  for (const [index, { files }] of inventories.entries()) {
    const [expected, found] = [verdicts[index].addresses, addresses(replies[index])].map(String);
    if (expected === found) continue;
    console.log(`inventory ${index}\n  Ansible: ${expected}\n  netvet:  ${found}`);
    if (disagreements++ === 0) console.log(files);
  }
  const hosts = verdicts.flatMap((verdict) => verdict.addresses).length;
  console.table({ [ANSIBLE.id]: { inventories: inventories.length, hosts, disagreements } });
  return disagreements === 0;
}
