// Scripts that set three variables in many ways, some of which netvet does not follow.

const NAMES = ["A", "B", "C"];

export function generateScript(random, range) {
  const name = () => random.pick(NAMES);
  const value = () =>
    random.weighted([
      [8, range],
      [3, () => `"$${name()}"`],
      [1, () => `\${${name()}:-${range()}}`],
      [1, () => `\${${name()}:+${range()}}`],
      [1, () => `"\${1:-${range()}}"`],
      [1, () => `$(echo "$${name()}")`],
      [0.5, () => `$'${range()}'`],
      [0.5, () => `"\${L[${random.int(0, 1)}]}"`],
      [0.5, () => `\${${name()}/172/173}`],
      [0.5, () => `$(echo ${range()} >&2)`],
    ])();
  const condition = () =>
    random.pick([
      () => random.pick(["true", "false", "! true"]),
      // netvet cannot know these.
      () => random.pick(["[ -d / ]", "[ -d /none ]"]),
      () => `[ ${random.pick(["-z", "-n"])} "$${name()}" ]`,
      () => `[ "$${name()}" ${random.pick(["=", "!="])} "$${name()}" ]`,
    ])();

  const simple = () =>
    random.weighted([
      [10, () => `${name()}=${value()}`],
      [
        2,
        () =>
          `${random.pick(["export", "declare", "declare -g"])} ${name()}=${value()} ${name()}=${value()}`,
      ],
      [1, () => `export ${name()}`],
      [1, () => `unset ${name()}`],
      [1, () => `printf -v ${name()} ${random.pick(["%s", "%s", "%.40s"])} ${value()}`],
      [1, () => `eval '${name()}=${range()}'`],
      [1, () => `: "\${${name()}:=${range()}}"`],
      [1, () => `L=(${value()} ${value()})`],
      [1, () => `set -- ${range()} ${range()}`],
      [1, () => random.pick(["shift", "set -a", "set +a"])],
      [0.5, () => `read -r ${name()} <<< ${range()}`],
      [0.3, () => `eval "$(echo ${name()}=${range()} | tr x y)"`],
      [0.3, () => `source <(echo ${name()}=${range()} | tr x y)`],
      [0.3, () => `declare -n R=${name()}; R=${range()}`],
      [0.3, () => `N=${name()}; declare "$N=${range()}"`],
      [0.3, () => `{ ${name()}=${range()} & }`],
      [0.3, () => `echo ${range()} | read -r ${name()}`],
    ])();

  function statement(scope) {
    const inner = (more) => block({ ...scope, depth: scope.depth + 1, ...more });
    const loop = () => inner({ loops: scope.loops + 1 });
    const nested = scope.depth < 2 ? 1 : 0;
    const jump = (word) => (random.chance(0.7) ? `if ${condition()}; then ${word}; fi` : word);
    const call = () => `${random.pick(scope.functions)} ${random.chance(0.5) ? value() : ""}`;
    return random.weighted([
      [14, simple],
      [2 * nested, () => `if ${condition()}; then\n${inner()}\nelse\n${inner()}\nfi`],
      [nested, () => `${condition()} ${random.pick(["&&", "||"])} {\n${inner()}\n}`],
      [2 * nested, () => `for ${name()} in ${range()} ${range()}; do\n${loop()}\ndone`],
      [nested, () => `for i in ${random.pick(["1 2", "{1..3}", "$(seq 2)"])}; do\n${loop()}\ndone`],
      [
        nested / 2,
        () =>
          `for ((n${scope.depth} = 0; n${scope.depth} < 3; n${scope.depth}++)); do\n${loop()}\ndone`,
      ],
      [nested / 2, () => `(\n${inner({ loops: 0, isInFunction: false })}\n)`],
      [
        nested,
        () =>
          `case ${random.pick(["a", "b"])} in\na) ${simple()} ${random.mostly(";;", [";&"], 0.3)}\n*) ${simple()} ;;\nesac`,
      ],
      [
        scope.loops > 0 ? 5 : 0,
        () => jump(`${random.pick(["break", "continue"])} ${random.int(1, scope.loops)}`),
      ],
      [scope.isInFunction ? 3 : 0, () => jump("return")],
      [
        scope.isInFunction ? 5 : 0,
        () => `local ${name()}${random.chance(0.8) ? `=${value()}` : ""}`,
      ],
      [scope.functions.length * 3, call],
      [scope.functions.length / 2, () => `${name()}=${range()} ${call()}`],
      [scope.functions.length / 4, () => `$(echo ${random.pick(scope.functions)} | tr x y)`],
    ])();
  }
  const block = (scope) => random.list(1, 3, () => statement(scope)).join("\n");

  const top = { depth: 0, loops: 0, isInFunction: false, functions: [] };
  const lines = NAMES.filter(() => random.chance(0.85)).map((one) => `${one}=${range()}`);
  for (const one of ["f", "g"].filter(() => random.chance(0.6))) {
    lines.push(`${one}() {\n${block({ ...top, isInFunction: true })}\n}`);
    top.functions = [...top.functions, one];
  }
  const probe = `kubeadm init --pod-network-cidr="${random.mostly(`$${name()}`, [`\${${name()}:-${range()}}`], 0.3)}"`;
  lines.push(block(top), block(top), random.mostly(probe, [`bash -c '${probe}'`], 0.15));
  return { "up.sh": `#!/bin/bash\n${lines.join("\n")}\n` };
}
