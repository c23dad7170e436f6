// Pieces of Go templates: what netvet models, and what it does not.
import { MAP_KEYS, SCALAR_KEYS, word } from "./values.mjs";

/** `roots` are the expressions under which there are values. */
export function templates(random, roots) {
  const root = () => random.pick(roots);
  const key = () => random.pick(SCALAR_KEYS);
  const text = () => `"${word(random)}"`;
  const inner = () => `(${root()}.${random.pick(MAP_KEYS)} | default dict)`;
  const map = () => random.pick([root, inner, inner, () => `(dict "${key()}" ${text()})`])();
  const leaf = () => random.pick([() => `${root()}.${key()}`, () => `${inner()}.${key()}`])();
  const list = () => `(${root()}.l | default (list ${text()}))`;
  const string = (depth) => `(${value(depth)} | default ${text()} | toString)`;

  const condition = (depth = 1) =>
    random.pick([
      leaf,
      leaf,
      map,
      () => `(not ${value(depth)})`,
      () => `(empty ${leaf()})`,
      () => `(hasKey ${map()} "${key()}")`,
      () => `(eq ${string(0)} "7")`,
      () => `(${random.pick(["and", "or"])} ${leaf()} ${leaf()})`,
      () => `(${random.pick(["lt", "ge"])} (int ${leaf()}) 7)`,
      () => `(kindIs "string" ${leaf()})`,
      () => `(hasPrefix "w1" ${string(0)})`,
      () => `(regexMatch "[1-4]$" ${string(0)})`,
      () => "$.Release.IsInstall",
    ])();

  function value(depth) {
    if (depth === 0) return random.mostly(leaf(), [text()]);
    const next = depth - 1;
    return random.pick([
      leaf,
      leaf,
      () => `(default ${text()} ${value(next)})`,
      () => `(coalesce ${leaf()} ${value(next)})`,
      () => `(${random.pick(["and", "or"])} ${leaf()} ${value(next)})`,
      () => `(ternary ${text()} ${value(next)} (not ${condition(next)}))`,
      () => `(int ${leaf()})`,
      () => `(${random.pick(["add", "sub", "mul", "max"])} ${leaf()} 3)`,
      () => `(printf "%${random.pick(["s", "v", "d", "3v"])}-x" ${value(next)})`,
      () => `(print ${value(next)} ${value(next)})`,
      () => `(${random.pick(["quote", "toString", "toYaml", "toJson"])} ${value(next)})`,
      () =>
        `(${random.pick(["upper", "trunc 2", "trunc -2", 'trimPrefix "w"', 'replace "1" "x"', "title"])} ${string(next)})`,
      () => `(${random.pick(["first", "last", "len", 'join "-"'])} ${list()})`,
      () => `(splitList "1" ${string(next)} | last)`,
      () => `(${random.pick(["get", "index"])} ${map()} "${key()}")`,
      () => `(dig "m" "${key()}" ${text()} (dict "m" ${inner()}))`,
      () =>
        `(${random.pick(["merge", "mergeOverwrite"])} (deepCopy ${inner()}) ${inner()}).${key()}`,
      () => `(toYaml ${inner()} | fromYaml).${key()}`,
      () => `(pick ${inner()} "a" "b").${key()}`,
      () => `(include "${random.pick(["one", "two"])}" $)`,
      () => `(tpl "{{ .Values.${key()} }}" $)`,
    ])();
  }

  /** An action that changes a mapping. */
  const change = () =>
    random.pick([
      () => `{{ $_ := set ${map()} "${key()}" ${value(0)} }}`,
      () => `{{ $m := ${map()} }}{{ $_ := set $m "${key()}" ${text()} }}`,
      () => `{{ $_ := unset ${map()} "${key()}" }}`,
      () =>
        `{{ $_ := ${random.pick(["merge", "mergeOverwrite"])} ${inner()} (deepCopy ${inner()}) }}`,
      () => `{{ if ${condition()} }}{{ $_ := set ${map()} "${key()}" ${text()} }}{{ end }}`,
      () => `{{ $_ := set ${map()} (lower "A" | nospace) ${text()} }}`,
      () => `{{ $_ := set (pluck "m" (dict "m" ${inner()}) | first) "a" ${text()} }}`,
      () => '{{ include "change" $ }}',
    ])();

  const printed = () => `{{ ${value(random.int(0, 2))} }}`;
  const piece = () =>
    random.weighted([
      [8, printed],
      [2, () => `{{ if ${condition()} }}${printed()}{{ else }}${printed()}{{ end }}`],
      [1, () => `{{ with ${leaf()} }}{{ . }}{{ else }}none{{ end }}`],
      [
        1,
        () => `{{ $v := ${text()} }}{{ if ${condition()} }}{{ $v = ${value(1)} }}{{ end }}{{ $v }}`,
      ],
      [
        1,
        () =>
          `{{ $v := 1 }}{{ if ${leaf()} }}{{ $v := 2 }}{{ else }}{{ $v := 3 }}{{ end }}{{ $v }}`,
      ],
      [1, () => `{{ range $k, $_ := ${inner()} }}{{ $k }}{{ else }}none{{ end }}`],
      [1, () => `{{ range ${random.pick(["until 2", "2", list()])} }}{{ . }}{{ end }}`],
      [
        1,
        () =>
          `{{ range ${list()} }}{{ if ${condition()} }}{{ ${random.pick(["break", "continue"])} }}{{ end }}{{ . }}{{ end }}`,
      ],
    ])();
  return { piece, change };
}
