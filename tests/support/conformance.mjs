// Reads the cases in tests/conformance, and judges a host's replies to them.
import { readdirSync, readFileSync } from "node:fs";

const FOLDER = new URL("../conformance/", import.meta.url);

export function parseJsonLines(text) {
  return text
    .split("\n")
    .filter((line) => line !== "")
    .map((line) => JSON.parse(line));
}

/** `[{ file, cases }]`, in name order. */
export function loadCases() {
  return readdirSync(FOLDER)
    .filter((file) => file.endsWith(".jsonl"))
    .sort()
    .map((file) => ({ file, cases: parseJsonLines(readFileSync(new URL(file, FOLDER), "utf8")) }));
}

/** The `{ op, args }` that puts a case to the module. */
export function requestFor({ op, args, input, name, old, files, kubernetesVersion }) {
  if (op) return { op, args };
  return { op: "validate", args: { input, name, old, files, options: { kubernetesVersion } } };
}

/** What is wrong with `reply` as an answer to the case: nothing, if the list is empty. */
export function judge(testCase, reply) {
  if (testCase.error) {
    const declined = ["refused", "bad-arguments", "limit"].includes(reply.error?.code);
    return declined ? [] : [`expected a refusal: ${JSON.stringify(reply)}`];
  }
  if (reply.error) return [`${reply.error.code}: ${reply.error.message}`];
  if (testCase.op) return differences(testCase.result, reply.result, "result");
  return judgeFindings(testCase, reply.result.findings);
}

function judgeFindings({ component, verdict, paths = [], warnPaths = [], quiet }, findings) {
  const rejecting = verdict === "reject";
  const objects = ({ severity, rejectedBy }) =>
    component === "netvet"
      ? severity === "error" || (rejecting && severity === "warning")
      : rejectedBy.includes(component);
  const objections = findings.filter(objects);
  const unwanted = findings.filter(
    (f) => (!rejecting && objects(f)) || (quiet && f.severity !== "note"),
  );
  return [
    ...(rejecting && objections.length === 0 ? [`${component} does not object`] : []),
    ...unwanted.map(({ rule, path }) => `unwanted ${rule} at ${path}`),
    ...unmarked(paths, objections),
    ...unmarked(warnPaths, findings),
  ];
}

function unmarked(paths, findings) {
  const flat = (path) => `${path}.`.replace(/^[["']+/, "").replace(/[.[\]"']+/g, "\n");
  const marked = findings.flatMap((f) => [f, ...f.related]).map(({ path }) => flat(path));
  return paths
    .filter((path) => path !== "" && !marked.some((place) => place.startsWith(flat(path))))
    .map((path) => `nothing marked at ${path}`);
}

/** A reply's objects may have more keys than the case names; its lists may not be longer. */
function differences(expected, actual, at) {
  const differs = [`${at}: expected ${JSON.stringify(expected)}, got ${JSON.stringify(actual)}`];
  if (typeof expected !== "object" || expected === null) return expected === actual ? [] : differs;
  if (Array.isArray(expected) && expected.length !== actual?.length) return differs;
  return Object.keys(expected).flatMap((key) =>
    differences(expected[key], actual?.[key], `${at}.${key}`),
  );
}
