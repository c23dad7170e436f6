// Writes values as people do, and so sometimes leaves out quotes that YAML needs.

const isScalar = (value) => value === null || typeof value !== "object";

function scalar(random, value) {
  if (typeof value !== "string") return String(value);
  if (/[\n\t]/.test(value)) return JSON.stringify(value);
  if (/^[a-zA-Z][\w./-]*$/.test(value) || random.chance(0.5)) return value;
  return random.chance(0.7) ? `"${value}"` : `'${value}'`;
}

/** The lines of a mapping or a list that is not empty. */
function block(random, value) {
  if (Array.isArray(value)) {
    return value.flatMap((item) => {
      const text = inline(random, item);
      if (text !== undefined) return `- ${text}`;
      return block(random, item).map((line, index) => (index === 0 ? "- " : "  ") + line);
    });
  }
  return Object.entries(value).flatMap(([key, item]) => {
    const text = inline(random, item);
    if (text !== undefined) return `${key}: ${text}`;
    return [`${key}:`, ...block(random, item).map((line) => `  ${line}`)];
  });
}

/** The value on one line, or `undefined` if it takes a block. */
function inline(random, value) {
  if (isScalar(value)) return scalar(random, value);
  if (!Array.isArray(value)) return Object.keys(value).length === 0 ? "{}" : undefined;
  const flows = value.length === 0 || (value.every(isScalar) && random.chance(0.2));
  return flows ? `[${value.map((item) => scalar(random, item)).join(", ")}]` : undefined;
}

/** One YAML document. Fields that are `undefined` are left out. */
export function toYaml(random, value) {
  return `${block(random, JSON.parse(JSON.stringify(value))).join("\n")}\n`;
}

/** YAML, or now and then JSON, which is YAML too. */
export function toText(random, value) {
  return random.chance(0.1) ? `${JSON.stringify(value, null, 2)}\n` : toYaml(random, value);
}
