// Charts with a subchart, installed with layers of values, against `helm template`.
import { Random } from "../generate/random.mjs";
import { knowsOnlyRealValues, probe } from "./probes.mjs";
import { templates } from "./templates.mjs";
import { scalarPath, values, word } from "./values.mjs";

export const HELM = { id: "helm-4.2.0", component: "helm", release: "4.2.0", count: 600 };

function chartFiles(random, folder, name, roots) {
  const { piece, change } = templates(random, roots);
  const changes = (chance) => (random.chance(chance) ? `${change()}\n` : "");
  const probes = (file) => random.list(3, 3, (index) => probe(`${name}-${file}${index}`, piece()));
  const defined = (template) =>
    random.maybe(
      0.6,
      () => `{{ define "${template}" }}${word(random)}{{ .Values.a }}{{ end }}\n`,
    ) ?? "";
  return {
    [`${folder}/templates/_a.tpl`]: defined("one") + defined("two"),
    [`${folder}/templates/_b.tpl`]:
      `{{ define "one" }}b{{ end }}{{ define "two" }}${name}{{ end }}` +
      `{{ define "change" }}{{ $_ := set .Values "b" "${word(random)}" }}{{ end }}`,
    [`${folder}/templates/a.yaml`]: changes(0.2) + probes("a").join(""),
    [`${folder}/templates/m.yaml`]: changes(0.2),
    [`${folder}/templates/z.yaml`]: changes(0.1) + probes("z").join(""),
  };
}

function dependency(random, alias) {
  const imports = ["{child: m, parent: m}", "{child: p, parent: .}", "data"];
  const settings = [
    "name: sub, version: 1.0.0",
    alias !== "sub" && `alias: ${alias}`,
    random.maybe(0.4, () => `condition: '${alias}.enabled,other'`),
    random.maybe(0.2, () => "tags: [t]"),
    random.maybe(0.4, () => `import-values: [${random.list(1, 2, () => random.pick(imports))}]`),
  ];
  return `{${settings.filter(Boolean).join(", ")}}`;
}

/** Argo CD's parameters are Helm's `--set`, so an Application tells netvet what Helm is told. */
function application(valueFiles, parameters) {
  const source = {
    repoURL: "https://git.example/x.git",
    path: "top",
    helm: { valueFiles, parameters },
  };
  const spec = { destination: { namespace: "default" }, source };
  const [apiVersion, metadata] = ["argoproj.io/v1alpha1", { name: "top" }];
  return JSON.stringify({ apiVersion, kind: "Application", metadata, spec });
}

function generate(seed, index) {
  const random = new Random(`${seed}/helm/${index}`);
  const alias = random.mostly("sub", ["renamed"], 0.3);
  const toggle = (key, chance) => random.maybe(chance, () => `${key}: ${random.chance(0.7)}`);
  const small = (more) => values(random, { depth: 1, more });
  const layer = () =>
    values(random, {
      more: [
        random.maybe(0.6, () => `${alias}: ${values(random, { more: [toggle("enabled", 0.3)] })} `),
        random.maybe(0.4, () => `global: ${small()} `),
        random.maybe(0.2, () => `tags: {${toggle("t", 1)}}`),
      ],
    });
  const maybeMap = (key) => `($.Values.${key} | default dict)`;
  const files = {
    "top/Chart.yaml": `{apiVersion: v2, name: top, version: 1.0.0, dependencies: [${dependency(random, alias)}]}`,
    "top/values.yaml": layer(),
    "top/charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}",
    "top/charts/sub/values.yaml": values(random, {
      more: [
        toggle("enabled", 0.2),
        `exports: {data: ${small()} }`,
        random.maybe(0.3, () => `global: ${small()} `),
      ],
    }),
    ...chartFiles(random, "top", "top", ["$.Values", "$.Values", maybeMap(alias)]),
    ...chartFiles(random, "top/charts/sub", "sub", ["$.Values", "$.Values", maybeMap("global")]),
  };
  if (random.chance(0.2))
    files["top/.helmignore"] = random.pick([
      "z.yaml",
      "templates/[_]a.*",
      "/templates/a.yaml",
      "m.*",
    ]);

  // netvet is not given the files in `hidden`.
  const hidden = {};
  const layers = random.list(0, 2, (number) => `layer${number}.yaml`);
  for (const name of layers) (random.chance(0.1) ? hidden : files)[`top/${name}`] = layer();
  const parameters = random.list(0, 2, () => ({
    name: random.mostly(scalarPath(random), ["l[0]", `${alias}.a`, "global.a"], 0.4),
    value: random.mostly(word(random), ["7", "07", "null", "false"], 0.4),
    forceString: random.chance(0.3),
  }));
  files["application.yaml"] = application(layers, parameters);
  const args = [
    ...["template", "top", "top"],
    ...layers.flatMap((name) => ["-f", `top/${name}`]),
    ...parameters.flatMap(({ name, value, forceString }) => [
      forceString ? "--set-string" : "--set",
      `${name}=${value}`,
    ]),
  ];
  return { files, hidden, args };
}

export function agreesWithHelm(seed, count, command) {
  const inputs = Array.from({ length: count }, (_, index) => generate(seed, index));
  return knowsOnlyRealValues(HELM, inputs, command);
}
