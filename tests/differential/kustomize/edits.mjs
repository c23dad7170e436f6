// What a kustomization does to the objects below it: patches, their targets, and replacements.
// An object here is `{type, name, firstName, namespace, firstNamespace}`, where `type` is its entry
// in kinds.mjs.
import { CLUSTER, range, SETTINGS } from "./kinds.mjs";

const isMap = (value) => value?.constructor === Object;

/** Part of `value`, with nulls and `$patch` here and there. */
function thinned(random, value, mergeKeys, key) {
  if (Array.isArray(value) && mergeKeys[key]) {
    const items = value.map((item) => {
      const name = { [mergeKeys[key]]: item[mergeKeys[key]] };
      if (random.chance(0.08)) return { ...name, $patch: "delete" };
      return { ...thinned(random, item, mergeKeys), ...name };
    });
    return random.chance(0.1) ? [...value, { $patch: "replace" }] : items;
  }
  if (!isMap(value)) return value;
  if (key && random.chance(0.06)) return { ...value, $patch: "replace" };
  if (key && random.chance(0.01)) return { $patch: "delete" };
  const kept = Object.entries(value).filter(([, child]) => isMap(child) || random.chance(0.75));
  return Object.fromEntries(
    kept.map(([name, child]) => [
      name,
      random.chance(0.04) ? null : thinned(random, child, mergeKeys, name),
    ]),
  );
}

/** A patch may name its object as it was first written, or as the bases have renamed it. */
export function strategicMerge(random, object, { deletes = false } = {}) {
  const { apiVersion, kind, body, mergeKeys = {} } = object.type;
  const metadata = random.chance(0.5)
    ? { name: object.firstName, namespace: object.firstNamespace }
    : { name: object.name, namespace: object.namespace };
  if (deletes) return { apiVersion, kind, metadata, $patch: "delete" };
  metadata.labels = random.maybe(0.2, () => labels(random));
  return { apiVersion, kind, metadata, ...thinned(random, body(random), mergeKeys) };
}

export function labels(random) {
  return random.pick([
    { tier: random.pick(["edge", "core"]) },
    { tier: "edge", "topology.kubernetes.io/zone": random.pick(["a", "b"]) },
    { "k8s-app": "kube-dns" },
  ]);
}

const pointer = (path) => `/${path.replaceAll(".", "/")}`;

/** JSON 6902 operations. */
export function operations(random, { type }) {
  const isPlain = ([path]) => !/[*[\\]|config\./.test(path);
  const choices = [
    () => [{ op: "add", path: "/metadata/labels", value: labels(random) }],
    () => [{ op: "add", path: "/metadata/annotations/example.org~1owner", value: "net" }],
    () =>
      Object.entries(type.body(random)).map(([key, value]) => ({
        op: "replace",
        path: `/${key}`,
        value,
      })),
  ];
  for (const [path, make] of Object.entries(type.scalars ?? {}).filter(isPlain)) {
    const replace = () => [{ op: "replace", path: pointer(path), value: make(random) }];
    choices.push(replace, replace, () => [
      { op: "test", path: "/kind", value: type.kind },
      ...replace(),
    ]);
  }
  for (const [path, make] of Object.entries(type.lists ?? {})) {
    const at = (index) => `${pointer(path)}/${index}`;
    const add = (index) => ({ op: "add", path: at(index), value: make(random) });
    choices.push(
      () => [add(random.pick(["-", "-", 0, 1]))],
      () => [add("-"), { op: "remove", path: at(0) }],
      () => [add(0), { op: "move", from: at(0), path: at("-") }],
      () => [{ op: "copy", from: at(0), path: at("-") }],
    );
  }
  return random.list(1, 2, () => random.pick(choices)()).flat();
}

/** Selects objects of this one's kind, and mostly the object itself. */
export function target(random, object) {
  const { kind, apiVersion } = object.type;
  const name = random.pick([object.name, object.firstName]);
  // ConfigMaps differ in their keys, so an edit suits only one.
  if (kind === "ConfigMap") return { kind, name };
  const [version, group] = apiVersion.split("/").reverse();
  const selectors = [
    "tier=edge",
    "tier!=edge",
    "tier in (edge, core)",
    "!tier",
    "tier,tier notin (core)",
    "tier==core",
  ];
  return {
    kind: random.mostly(kind, [`${kind}|Secret`, `${kind.slice(0, -1)}.`]),
    ...random.maybe(0.3, () => ({ group, version })),
    ...random.weighted([
      [4, { name }],
      [2, {}],
      [
        2,
        {
          name: random.pick([
            `${name.slice(0, 3)}.*`,
            ".*-[0-4]",
            `(${name}|other)`,
            "[a-z-]+\\d+",
            name.slice(1),
          ]),
        },
      ],
      [2, { labelSelector: random.pick(selectors) }],
      [1, { annotationSelector: "example.org/owner=net" }],
      [1, { namespace: random.pick([object.namespace ?? "default", "kube-.*", "default"]) }],
    ]),
  };
}

export const mayBeDeleted = ({ type }) => type !== CLUSTER && type !== SETTINGS;

/** Copies a setting, or part of one, into a field of `object`, or into part of one. */
export function replacement(random, object, others) {
  const [path, make] = random.pick(Object.entries(object.type.scalars));
  const source = {
    kind: "ConfigMap",
    name: "settings",
    fieldPath: `data.${make.name === "address" ? "address" : "range"}`,
  };
  const to = { select: target(random, object), fieldPaths: [path] };
  if (make.name === "flag") {
    to.options = { delimiter: "=", index: 1 };
  } else if (make === range && random.chance(0.25)) {
    Object.assign(source, {
      fieldPath: "data.both",
      options: { delimiter: ",", index: random.int(0, 1) },
    });
  } else if (random.chance(0.25)) {
    source.fieldPath = "data.address";
    to.options = { delimiter: "/", index: random.mostly(0, [-1, 5]) };
  } else if (random.chance(0.3)) {
    to.options = { create: true };
    if (object.type.kind === "Service")
      to.fieldPaths.push(
        "metadata.annotations.[metallb.io/loadBalancerIPs]",
        "spec.loadBalancerIP",
      );
  }
  // Inside a string of YAML or JSON, 5.8.1 ignores a delimiter, and later releases do not.
  if (/^data\..*[^\\]\./.test(path)) delete to.options?.delimiter;
  to.reject = random.maybe(0.25, () => [
    random.pick([{ name: random.pick(others).firstName }, { labelSelector: "tier=core" }]),
  ]);
  return random.chance(0.1)
    ? { sourceValue: range(random), targets: [to] }
    : { source, targets: [to] };
}
