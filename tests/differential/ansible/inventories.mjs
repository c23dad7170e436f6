// Inventories in which every layer that sets `ansible_host` gives it another address, so a host's
// address shows which layer won.
import { dump } from "js-yaml";
import { Random } from "../generate/random.mjs";

const GROUPS = ["alpha", "beta", "Gamma", "delta", "zeta"];
const HOSTS = ["h1", "h2", "h3", "h4"];
/** The forms in which one owner's variables may be kept. Ansible reads only some of several. */
const FORMS = [".yml", ".yaml", ".json", "/a.yml", "/b.yml", "/a/z.yml", "/c"];

/** It makes every host a node. */
const PLAYBOOK = "- hosts: all\n  tasks:\n  - command: kubeadm join --token a.b\n";

export function generateInventory(seed, index) {
  const random = new Random(`${seed}/ansible/${index}`);
  let count = 0;
  const variables = (chance) =>
    random.chance(chance) ? { ansible_host: `10.7.${++count}.1` } : {};

  const groups = GROUPS.map((name, position) => ({
    name,
    // Only later groups are children, so there is no cycle.
    children: GROUPS.slice(position + 1).filter(() => random.chance(0.25)),
    hosts: HOSTS.filter(() => random.chance(0.35)).map((host) => [host, variables(0.08)]),
    vars: {
      ...variables(0.6),
      ...(random.chance(0.25) && { ansible_group_priority: random.int(0, 3) }),
    },
  }));
  const loose = HOSTS.filter(() => random.chance(0.4)).map((host) => [host, variables(0.1)]);
  const all = { name: "all", children: [], hosts: [...loose, ["h5", {}]], vars: variables(0.5) };
  const [source, write] = random.pick([
    ["inventory/hosts.ini", asIni],
    ["inventory/hosts.yml", asYaml],
  ]);
  const files = { [source]: write([all, ...groups]), "site.yml": PLAYBOOK };

  const density = random.pick([0, 0.02, 0.05]);
  const owners = [
    ...["all", "ungrouped", ...GROUPS].map((group) => `group_vars/${group}`),
    ...HOSTS.map((host) => `host_vars/${host}`),
  ];
  for (const folder of ["inventory/", ""]) {
    for (const owner of owners) {
      const chance = owner.startsWith("host") ? density / 2 : density * 2;
      for (const form of FORMS.filter(() => random.chance(chance))) {
        files[folder + owner + form] = JSON.stringify(variables(0.9));
      }
    }
  }
  return { source, files, text: JSON.stringify(files) };
}

function asYaml(groups) {
  const body = ({ children, hosts, vars }) => ({
    hosts: Object.fromEntries(hosts),
    children: Object.fromEntries(children.map((child) => [child, {}])),
    vars,
  });
  return dump(Object.fromEntries(groups.map((group) => [group.name, body(group)])));
}

function asIni(groups) {
  const pairs = (vars) => Object.entries(vars).map(([name, value]) => `${name}=${value}`);
  const section = ({ name, children, hosts, vars }) => [
    `[${name}]`,
    ...hosts.map(([host, own]) => [host, ...pairs(own)].join(" ")),
    `[${name}:children]`,
    ...children,
    `[${name}:vars]`,
    ...pairs(vars),
  ];
  return `${groups.flatMap(section).join("\n")}\n`;
}
