// Makefiles that set three variables in many ways, some of which netvet does not follow.

const NAMES = ["A", "B", "C"];

export function generateMakefile(random, range) {
  const name = () => random.pick(NAMES);
  const value = () =>
    random.weighted([
      [8, range],
      [4, () => `$(${name()})`],
      [1, () => "$($(N))"],
      [0.5, () => `$(strip ${range()})`],
      [0.5, () => `$(${name()}:/20=/19)`],
    ])();
  const assignment = () => {
    const prefix = random.mostly("", ["override ", "export "], 0.25);
    return `${prefix}${name()} ${random.pick(["=", "=", ":=", ":=", "?=", "::="])} ${value()}`;
  };
  const condition = () =>
    random.pick([
      () => `${random.pick(["ifdef", "ifndef"])} ${name()}`,
      () => `${random.pick(["ifeq", "ifneq"])} ($(N),${name()})`,
      () => `ifeq ($(${name()}),)`,
      () => `ifeq ($(shell echo a),${random.pick(["a", "b"])})`,
    ])();
  const line = () =>
    random.weighted([
      [12, assignment],
      [2, () => `${condition()}\n${assignment()}\nendif`],
      [
        2,
        () =>
          `${condition()}\n${assignment()}\nelse ${random.mostly("", [condition()], 0.3)}\n${assignment()}\nendif`,
      ],
      [2, () => `${random.pick(["init", "init", "all", "other", "in%"])}: ${assignment()}`],
      [1, () => `N = ${name()}`],
      [1, () => `${random.pick(["export", "unexport"])} ${name()}`],
      [0.5, () => `${name()} += ${range()}`],
      [0.5, () => `${name()} != echo ${range()}`],
      [0.5, () => `define ${name()}\n${range()}\nendef`],
      [0.5, () => `undefine ${name()}`],
      [0.5, () => `$(eval ${name()} = ${range()})`],
      [0.5, () => `$(N) := ${range()}`],
    ])();

  const start = NAMES.filter(() => random.chance(0.7)).map((one) => `${one} = ${range()}`);
  const used = random.mostly(`$(${name()})`, [`$\${${name()}:-${range()}}`], 0.2);
  const lines = [
    `N = ${name()}`,
    ...start,
    ...random.list(1, 4, line),
    "-include local.mk",
    "all: init",
    `init:\n\t@kubeadm init --pod-network-cidr="${used}"`,
    ...random.list(0, 2, line),
  ];
  return {
    Makefile: `${lines.join("\n")}\n`,
    ...(random.chance(0.3) && { "local.mk": `${assignment()}\n` }),
  };
}
