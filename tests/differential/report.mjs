function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

/** A cause without the values in it, so that inputs which differ for one reason fall together. */
function outline(cause) {
  return cause
    .replace(/^\w+ - "|^.* is invalid: \[?|^.*(?=yaml: )|^error: /, "")
    .replace(/(\[\]string)?(\\?"[^"]*"|\[[^\]]*\]|\{[^}]*\}|'[^']*')|\S*\d\S*/g, "_")
    .slice(0, 100);
}

const indented = (text) => text.trimEnd().replace(/^/gm, "    ");
const length = ({ input, old = "" }) => input.length + old.length;

/** One entry for each kind of disagreement, the commonest first, with its shortest input. */
export function printDisagreements(disagreements) {
  const kindOf = ({ type, judge, cause }) => `${type}, ${judge.component}: ${outline(cause)}`;
  for (const [kind, members] of groupBy(disagreements, kindOf)) {
    const { judge, cause, input, old, findings } = members.reduce((a, b) =>
      length(b) < length(a) ? b : a,
    );
    const judges = groupBy(members, (member) => member.judge.id);
    console.log(
      `${kind}\n  on ${judges.map(([id, { length }]) => `${id} (${length})`).join(", ")}`,
    );
    console.log(`  ${judge.id}: ${cause}`);
    for (const { severity, rule, message } of findings) {
      console.log(`  netvet: ${severity} ${rule}: ${message}`);
    }
    console.log(`${indented(input)}\n${old ? `  replacing\n${indented(old)}\n` : ""}`);
  }
}

export function printTotals(runs) {
  const count = (items, test) => items.filter(test).length;
  const rows = runs.map(({ judge, verdicts, differences }) => [
    judge.id,
    {
      inputs: verdicts.length,
      updates: count(verdicts, (verdict) => verdict.old),
      refused: count(verdicts, (verdict) => verdict.refused),
      deliberate: count(differences, (difference) => difference.deliberate),
      disagreements: count(differences, (difference) => !difference.deliberate),
    },
  ]);
  console.table(Object.fromEntries(rows));

  const deliberate = runs.flatMap((run) => run.differences).filter((one) => one.deliberate);
  for (const [name, members] of groupBy(deliberate, (one) => one.deliberate)) {
    console.log(`deliberate: ${name} (${members.length})`);
  }
  const texts = runs.flatMap((run) => run.inputs.map((input) => input.text));
  console.log(`${texts.length} inputs, of which ${new Set(texts).size} are distinct texts`);
}
