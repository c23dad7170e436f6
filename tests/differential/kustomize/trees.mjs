// Folders of bases, components and overlays, as `{files, roots, text}`. The text identifies one.
import yaml from "js-yaml";
import { Random } from "../generate/random.mjs";
import { labels, mayBeDeleted, operations, replacement, strategicMerge, target } from "./edits.mjs";
import { CLUSTER, CONFIG_MAPS, KINDS, SETTINGS } from "./kinds.mjs";

const dump = (value, options) => yaml.dump(value, { skipInvalid: true, lineWidth: -1, ...options });

/** One kustomization while it is written, with the objects that it has gathered so far. */
class Layer {
  constructor(tree, folder, objects) {
    Object.assign(this, { tree, folder, random: tree.random, fields: {} });
    this.objects = objects.map((object) => ({ ...object }));
  }

  add(field, entry) {
    this.fields[field] = [...(this.fields[field] ?? []), entry];
  }

  /** No name says what its file is for. */
  file(text, extension = "yaml") {
    const name = `${this.random.mostly("", ["parts/", "dispatch/"], 0.2)}f${this.tree.serial++}.${extension}`;
    this.tree.files[`${this.folder}/${name}`] = text;
    return this.random.mostly(name, [`./${name}`]);
  }

  yaml(value) {
    return dump(value, { flowLevel: this.random.mostly(-1, [1, 2, 3], 0.3) });
  }

  /** Now and then the spec is an alias, or is merged in from an anchor. */
  document(value) {
    if (!value.spec || this.random.chance(0.85)) return this.yaml(value);
    const { spec, ...rest } = value;
    const text = dump({
      ...rest,
      shared: spec,
      spec: this.random.chance(0.5) ? spec : { MERGE: spec },
    });
    return text.replace("MERGE:", "<<:");
  }

  track(type, name, namespace) {
    this.objects.push({ type, name, firstName: name, namespace, firstNamespace: namespace });
  }

  resources(types) {
    const { random } = this;
    const documents = types.map((type) => {
      const { apiVersion, kind, names = [] } = type;
      const known = names.filter((name) => !this.tree.names.has(name) && random.chance(0.3));
      const name = type.name ?? known[0] ?? `${kind.toLowerCase()}-${this.tree.serial++}`;
      const namespace = type.isClusterScoped
        ? undefined
        : random.pick([undefined, "default", "kube-system"]);
      const isLocal = type !== CLUSTER && random.chance(type === SETTINGS ? 0.5 : 0.03);
      const annotations = isLocal ? { "config.kubernetes.io/local-config": "true" } : undefined;
      this.tree.names.add(name);
      this.track(type, name, namespace);
      const metadata = {
        name,
        namespace,
        annotations,
        labels: random.maybe(0.5, () => labels(random)),
      };
      return { apiVersion, kind, metadata, ...type.body(random) };
    });
    while (documents.length > 0) {
      const items = documents.splice(0, random.int(1, 3));
      const text = random.chance(0.08)
        ? this.yaml({ apiVersion: "v1", kind: "List", items })
        : items.map((item) => this.document(item)).join("---\n");
      this.add("resources", this.file(text));
    }
  }

  generate(type, { name, namespace }, behavior) {
    const { random } = this;
    // netvet knows Cilium's ConfigMap by its name, which a hash would hide in the built text.
    const options = type.name === "cilium-config" ? { disableNameSuffixHash: true } : undefined;
    const entry = { name, namespace, behavior, options, literals: [], files: [], envs: [] };
    for (const [key, value] of Object.entries(type.body(random).data)) {
      if (behavior === "merge" && random.chance(0.4)) continue;
      if (value.includes("\n") && random.chance(0.8)) {
        entry.files.push(`${key}=${this.file(value, key.endsWith("json") ? "json" : "yaml")}`);
      } else if (!value.includes("\n") && random.chance(0.4)) {
        const end = random.mostly("\n", ["\r\n"]);
        entry.envs.push(this.file(`# ${key}=0${end}${end}  ${key}=${value}${end}`, "env"));
      } else {
        entry.literals.push(`${key}=${random.mostly(value, [`"${value}"`, `'${value}'`], 0.2)}`);
      }
    }
    this.add("configMapGenerator", entry);
  }

  configMap(type) {
    if (this.random.chance(0.4)) return this.resources([type]);
    const namespace = this.random.pick([undefined, "kube-system"]);
    this.generate(type, { name: type.name, namespace }, this.random.mostly(undefined, ["create"]));
    this.track(type, type.name, namespace);
  }

  inlineOrFile(text, extension) {
    return this.random.chance(0.5) ? { patch: text } : { path: this.file(text, extension) };
  }

  mergePatch(object) {
    const { random } = this;
    const deletes = mayBeDeleted(object) && random.chance(0.08);
    const patches = [strategicMerge(random, object, { deletes })];
    const style = random.pick(["named", "named", "targeted", "targeted", "older"]);
    if (style !== "targeted" && !deletes && random.chance(0.2))
      patches.push(strategicMerge(random, random.pick(this.objects)));
    if (style === "targeted" && random.chance(0.5)) patches[0].metadata.name = "any";
    if (deletes) this.objects = this.objects.filter((other) => other !== object);

    const text = patches.map((patch) => this.document(patch)).join("---\n");
    if (style === "older")
      return this.add("patchesStrategicMerge", random.chance(0.3) ? text : this.file(text));
    this.add("patches", {
      ...this.inlineOrFile(text),
      target: style === "targeted" ? target(random, object) : undefined,
    });
  }

  jsonPatch(object) {
    const { random } = this;
    const list = operations(random, object);
    const patch = random.chance(0.3)
      ? this.inlineOrFile(JSON.stringify(list), "json")
      : this.inlineOrFile(this.yaml(list));
    if (random.chance(0.7))
      return this.add("patches", { ...patch, target: target(random, object) });
    this.add("patchesJson6902", {
      ...patch,
      target: { kind: object.type.kind, name: object.firstName },
    });
  }

  replace(object) {
    const { random } = this;
    if (!object.type.scalars || !this.objects.some(({ type }) => type === SETTINGS)) return;
    const entry = replacement(random, object, this.objects);
    this.add(
      "replacements",
      random.chance(0.3)
        ? { path: this.file(this.yaml(random.mostly([entry], [entry], 0.4))) }
        : entry,
    );
  }

  edits(most) {
    const { random } = this;
    const older = this.objects.filter(
      ({ type }) => type.kind === "ConfigMap" && !this.ownMaps?.includes(type),
    );
    for (const object of older.filter(() => random.chance(0.3))) {
      this.generate(object.type, object, random.mostly("merge", ["replace"], 0.25));
    }
    for (let left = random.int(0, most); left > 0 && this.objects.length > 1; left--) {
      const edit = random.weighted([
        [4, this.mergePatch],
        [3, this.jsonPatch],
        [3, this.replace],
      ]);
      edit.call(this, random.pick(this.objects));
    }
  }

  rename() {
    const { random, fields } = this;
    fields.namespace = random.maybe(0.25, () => random.pick(["kube-system", "net"]));
    fields.namePrefix = random.maybe(0.15, () => "p-");
    fields.nameSuffix = random.maybe(0.1, () => "-s");
    fields.commonLabels = random.maybe(0.1, () => labels(random));
    fields.labels = random.maybe(0.2, () => [
      { pairs: labels(random), includeSelectors: random.chance(0.3) },
    ]);
    fields.commonAnnotations = random.maybe(0.1, () => ({ "example.org/owner": "net" }));
    for (const object of this.objects) {
      object.name = `${fields.namePrefix ?? ""}${object.name}${fields.nameSuffix ?? ""}`;
      if (!object.type.isClusterScoped) object.namespace = fields.namespace ?? object.namespace;
    }
  }

  save(header) {
    const name = this.random.mostly("kustomization.yaml", ["kustomization.yml", "Kustomization"]);
    this.tree.files[`${this.folder}/${name}`] = this.yaml({ ...header, ...this.fields });
    return this;
  }

  finish() {
    this.rename();
    return this.save(
      this.random.maybe(0.7, () => ({
        apiVersion: "kustomize.config.k8s.io/v1beta1",
        kind: "Kustomization",
      })),
    );
  }
}

const someKinds = (random, low, high) => random.list(low, high, () => random.pick(KINDS));

function base(tree) {
  const { random } = tree;
  const layer = new Layer(tree, "base", []);
  layer.resources([...(random.chance(0.6) ? [CLUSTER] : []), ...someKinds(random, 2, 5)]);
  layer.ownMaps = [SETTINGS, ...CONFIG_MAPS].filter((type) =>
    random.chance(type === SETTINGS ? 0.8 : 0.25),
  );
  for (const type of layer.ownMaps) layer.configMap(type);
  layer.edits(1);
  return layer.finish();
}

function component(tree, user) {
  const layer = new Layer(tree, `components/c${tree.serial++}`, []);
  layer.objects = user.objects;
  layer.edits(2);
  // kustomize refuses a component that does nothing.
  layer.resources(someKinds(tree.random, Object.keys(layer.fields).length > 0 ? 0 : 1, 1));
  if (tree.random.chance(0.2)) layer.rename();
  user.objects = layer.objects;
  return layer.save({ apiVersion: "kustomize.config.k8s.io/v1alpha1", kind: "Component" });
}

function overlay(tree, folder, below) {
  const { random } = tree;
  const layer = new Layer(tree, folder, below.objects);
  const up = "../".repeat(folder.split("/").length);
  layer.add(
    random.mostly("resources", ["bases"]),
    `${up}${below.folder}${random.mostly("", ["/"])}`,
  );
  layer.resources(someKinds(random, 0, 2));
  if (random.chance(0.3)) layer.add("components", `${up}${component(tree, layer).folder}`);
  layer.edits(4);
  return layer.finish();
}

export function generateTree(seed, index) {
  const random = new Random(`kustomize ${seed} ${index}`);
  const tree = { random, files: {}, names: new Set(), serial: 0 };
  let below = base(tree);
  if (random.chance(0.35)) below = overlay(tree, "region", below);
  const roots = ["overlays/prod", "overlays/dev"].slice(0, random.int(1, 2));
  for (const root of roots) overlay(tree, root, below);
  return { files: tree.files, roots, text: JSON.stringify(tree.files) };
}
