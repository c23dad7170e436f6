// netvet shows no values, but it quotes a faulty range that `cidrhost` is given.
const SIGNS = {
  real: { same: "10.1/8", differs: "10.2/8" },
  control: { same: "10.3/8", differs: "10.4/8" },
};

const literal = (text) => JSON.stringify(text).replace(/[$%](?=\{)/g, "$&$&");

/** A file whose findings tell whether an expression has this text for its value. */
export function probes(expression, value) {
  const test = (name, expected) =>
    `resource "aws_subnet" "${name}" {\n` +
    `  cidr_block = cidrhost(local.result == ${literal(expected)} ? "${SIGNS[name].same}" : "${SIGNS[name].differs}", 0)\n}\n`;
  return `locals {\n  result = ${expression}\n}\n${test("real", value)}${test("control", `${value} `)}`;
}

export function outcome({ result, error }) {
  if (error || result.findings.some(({ rule }) => rule === "syntax-error")) return "differs";
  // A note of an unknown value quotes the whole expression, with both words in it.
  const failures = result.findings.filter(({ rule }) => rule === "range-function-fails");
  const says = (word) => failures.some(({ message }) => message.includes(word));
  const { real, control } = SIGNS;
  if (says(real.differs) || says(control.same)) return "differs";
  return says(real.same) && says(control.differs) ? "same" : "unknown";
}
