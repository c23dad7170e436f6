// Playbooks in which many layers set one variable, some in ways that netvet does not follow.
import { dump } from "js-yaml";

export function generatePlaybook(random, range) {
  const files = { "hosts.ini": "[masters]\nm1 ansible_connection=local\n" };
  const write = (name, value) => {
    files[name] = dump(value, { lineWidth: -1, noRefs: true });
    return name;
  };
  const layer = (chance) => (random.chance(chance) ? { pods: range() } : { other: 1 });
  const vars = (chance) => (random.chance(chance) ? { vars: { pods: range() } } : {});
  // netvet cannot know the last two.
  const conditions = ["1 == 1", "1 == 2", "'a' is match('a')", "'a' is match('b')"];
  const when = () => (random.chance(0.3) ? { when: random.pick(conditions) } : {});
  let count = 0;
  const fresh = (stem) => `${stem}${++count}`;

  function role(tasks, depth = 0) {
    const name = fresh("role");
    write(`roles/${name}/tasks/main.yml`, tasks);
    write(`roles/${name}/defaults/main.yml`, layer(0.5));
    write(`roles/${name}/vars/main.yml`, layer(0.35));
    write(`roles/${name}/vars/site.yml`, layer(0.5));
    if (depth === 0 && random.chance(0.2)) depend(name, role(idle(), 1));
    return name;
  }
  const depend = (name, other) =>
    write(`roles/${name}/meta/main.yml`, { dependencies: [entry(other)] });
  const entry = (name) => ({ role: name, ...vars(0.2), ...(random.chance(0.15) && layer(1)) });
  const idle = () => (random.chance(0.2) ? [{ set_fact: layer(1) }] : [{ debug: { msg: "idle" } }]);
  const roleTask = (tasks) => ({
    [random.pick(["include_role", "import_role"])]: {
      name: role(tasks),
      ...(random.chance(0.2) && { vars_from: "site" }),
      ...(random.chance(0.2) && { public: random.chance(0.6) }),
    },
    ...vars(0.25),
  });
  const variablesFile = (folder = "vars") => {
    const name = `${fresh("file")}.yml`;
    write(`${folder}/${name}`, layer(0.8));
    return name;
  };

  const setter = () =>
    random.weighted([
      [2, () => ({ set_fact: layer(1), ...when() })],
      [2, () => ({ include_vars: variablesFile(), ...when() })],
      [1, () => ({ include_vars: "{{ item }}", with_first_found: ["none.yml", variablesFile()] })],
      [0.5, () => ({ include_vars: `{{ '${variablesFile()}' | regex_replace('^x', '') }}` })],
      [0.5, () => variablesFile("more") && { include_vars: { dir: "{{ playbook_dir }}/more" } }],
      [2, () => ({ group_by: { key: "metal" }, ...when() })],
      [3, () => roleTask(idle())],
      [0.5, () => ({ set_fact: { "{{ item }}": range() }, loop: ["pods"] })],
      [0.5, () => ({ set_fact: { pods: "{{ item }}" }, with_random_choice: [range()] })],
      [0.5, () => ({ block: [{ fail: {} }], rescue: [{ set_fact: layer(1) }] })],
      [0.5, () => ({ set_fact: { other: 2 }, module_defaults: { set_fact: layer(1) } })],
      [0.5, () => ({ set_fact: layer(1), failed_when: true, ignore_errors: true })],
      [0.5, () => ({ block: [{ set_fact: layer(1) }], run_once: true, check_mode: true })],
      [0.5, () => ({ debug: {}, changed_when: true, notify: "change" })],
      [
        0.5,
        () => ({
          set_fact: { pods: "{{ item }}" },
          loop: [range(), range()],
          loop_control: { break_when: ["true"] },
        }),
      ],
      [0.3, () => ({ action: `set_fact pods=${range()}` })],
    ])();

  const lists = () => `{'a': [pods]} | combine({'a': ['${range()}']}`;
  const expression = random.weighted([
    [10, () => "pods"],
    [3, () => `pods | default('${range()}')`],
    [
      1,
      () =>
        `('' | default('${range()}', ${random.pick(["true", "false", "boolean=true"])})) or pods`,
    ],
    [
      1,
      () =>
        `(${lists()}, list_merge='${random.pick(["keep", "append", "prepend", "replace", "append_rp"])}')).a[0]`,
    ],
    [0.5, () => `[[[pods]], '${range()}'] | flatten | first`],
    [0.5, () => `[pods, '${range()}'] | reverse | first`],
  ])();
  let tasks = [{ raw: `kubeadm init --pod-network-cidr={{ ${expression} }}`, ...vars(0.1) }];
  const inFile = (module) => ({
    [module]: `{{ playbook_dir }}/${write(`${fresh("tasks")}.yml`, tasks)}`,
    ...vars(0.4),
  });
  for (let depth = random.int(0, 3); depth > 0; depth--) {
    const wrapped = random.pick([
      () => ({ block: tasks, ...vars(0.4) }),
      () => inFile("include_tasks"),
      () => inFile("import_tasks"),
      () => roleTask(tasks),
      () => roleTask(tasks),
    ])();
    tasks = [...(random.chance(0.25) ? [setter()] : []), wrapped];
  }

  const roles = random.list(0, 1, () => entry(role(idle())));
  if (random.chance(0.35)) {
    let name = role(tasks);
    if (random.chance(0.4)) {
      const dependency = name;
      name = role(idle(), 1);
      depend(name, dependency);
    }
    roles.splice(random.int(0, roles.length), 0, entry(name));
    tasks = [];
  }
  const play = {
    hosts: "masters",
    gather_facts: false,
    ...vars(0.25),
    ...(random.chance(0.15) && { vars_files: [`vars/${variablesFile()}`] }),
    pre_tasks: random.list(0, 1, setter),
    roles,
    tasks,
    post_tasks: random.list(0, 1, setter),
  };
  if (
    Object.values(files)
      .concat(dump(play))
      .some((text) => text.includes("notify"))
  )
    play.handlers = [{ name: "change", set_fact: layer(1) }];
  write("group_vars/all.yml", layer(0.7));
  write("group_vars/metal.yml", layer(0.8));
  const imported = () => ({ import_playbook: write("cluster.yml", [play]), ...vars(0.6) });
  write("site.yml", [random.chance(0.2) ? imported() : play]);
  return files;
}
