// A site that Ansible runs: many playbooks and roles over one large inventory, and one cluster among them.
import { join } from "node:path";
import { againstParsing, writeFiles } from "./folders.mjs";
import { NATIVE, runProcess } from "./race.mjs";

const PLAYBOOKS = 130;
const ENVIRONMENTS = ["production", "staging"];
const HOSTS_PER_GROUP = 3;
const TASK_FILES = ["main", "install", "configure", "service", "monitor", "backup"];

/**
 * @param {number} length
 * @param {(index: number) => string} line
 */
const lines = (length, line) => Array.from({ length }, (_, index) => `${line(index)}\n`).join("");

/** @param {string} app */
const playbook = (app) => `- name: Build ${app}
  hosts: ${app}_{{ runtime_env | default('staging') }}
  become: true
  vars_files:
    - ../group_vars/${app}/common.yml
    - ../group_vars/${app}/{{ runtime_env | default('staging') }}.yml
  roles:
    - role: ../roles/common
    - role: ../roles/${app}
`;

/** @param {string} app */
const tasks = (app) =>
  lines(
    8,
    (index) => `- name: Write part ${index} of ${app}
  ansible.builtin.template:
    src: site.conf.j2
    dest: "{{ ${app}_home }}/part${index}.conf"
    mode: "0644"
  when: ${app}_setting_${index} is defined`,
  );

/**
 * @param {string} app
 * @param {number} count
 */
const variables = (app, count) =>
  lines(count, (index) => `${app}_setting_${index}: "{{ ${app}_home }}/${index}"`);

/** @param {string} app */
function role(app) {
  const imports = TASK_FILES.slice(1).map((name) => `- import_tasks: ${name}.yml\n`);
  return [
    ...TASK_FILES.map((name) => [
      `roles/${app}/tasks/${name}.yml`,
      name === "main" ? imports.join("") : tasks(app),
    ]),
    [`roles/${app}/defaults/main.yml`, `${app}_home: /opt/${app}\n${variables(app, 20)}`],
    [`roles/${app}/templates/site.conf.j2`, lines(20, (n) => `key${n} {{ ${app}_setting_${n} }}`)],
  ];
}

/**
 * @param {string} app
 * @param {number} index
 */
function application(app, index) {
  const groups = ENVIRONMENTS.map((environment, half) => {
    const address = (/** @type {number} */ host) => `172.${20 + half}.${index}.${host + 1}`;
    const hosts = lines(
      HOSTS_PER_GROUP,
      (n) => `${app}-${environment}${n} ansible_host=${address(n)}`,
    );
    return `[${app}_${environment}]\n${hosts}\n[${environment}:children]\n${app}_${environment}\n`;
  });
  return [
    [`inventory/projects/${app}.ini`, groups.join("\n")],
    [`playbooks/${app}.yml`, playbook(app)],
    ...["common", ...ENVIRONMENTS].map((name) => [
      `group_vars/${app}/${name}.yml`,
      variables(app, 40),
    ]),
    ...role(app),
  ];
}

/** @param {string} pods The cluster's pod range. */
function site(pods) {
  const apps = Array.from({ length: PLAYBOOKS }, (_, index) => `app${index}`);
  const init = "kubeadm init --pod-network-cidr={{ pod_range }} --service-cidr=10.96.0.0/12";
  return [
    ["ansible.cfg", "[defaults]\ninventory = ./inventory\n"],
    ["group_vars/all/vars.yml", variables("site", 200)],
    ...role("common"),
    ...apps.flatMap(application),
    ["group_vars/app0/common.yml", `pod_range: ${pods}\n`],
    ["roles/app0/tasks/service.yml", `- name: Start the cluster\n  command: ${init}\n`],
  ];
}

/** @param {string} scratch */
export function playbooks(scratch) {
  const folder = join(scratch, "site");
  writeFiles(folder, site("10.96.0.0/16"));
  // The plays must really be followed: this fault shows in no one file.
  runProcess([NATIVE, folder], 1);
  writeFiles(folder, site("10.244.0.0/16"));
  againstParsing(`native, ${PLAYBOOKS} playbooks over one large inventory`, [NATIVE], folder, 1);

  const real = process.env.ANSIBLE_REPOSITORY;
  if (real) againstParsing("native, the repository in `ANSIBLE_REPOSITORY`", [NATIVE], real, 1);
}
