// Asks netvet about the same inputs, and sets its verdicts against the real ones.
import { spawnSync } from "node:child_process";
import { fail, ROOT } from "../../scripts/lib/process.mjs";
import { DIFFERENCES } from "./differences.mjs";

function toRequest(judge, { text, context }, { old }) {
  const input = context ? `${context}---\n${text}` : text;
  return { op: "validate", args: { input, old, options: { kubernetesVersion: judge.judgedAs } } };
}

export function ask(command, requests) {
  const { stdout } = spawnSync(command, {
    shell: true,
    cwd: ROOT,
    input: requests.map((request) => `${JSON.stringify(request)}\n`).join(""),
    stdio: ["pipe", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  const replies = stdout.split("\n").filter(Boolean);
  if (replies.length !== requests.length) {
    fail(`\`${command}\` answered ${replies.length} of ${requests.length} requests`);
  }
  return replies.map((line) => JSON.parse(line));
}

/** The API server's warnings that quote an address; the others are about deprecated kinds. */
const addressWarnings = ({ warnings }) =>
  warnings.filter((text) => /\b(IP|CIDR|IPv6)\b/.test(text));

/** How netvet's reply departs from the real verdict, as `{type, cause}`, if it does. */
function departure({ component }, real, { result, error }) {
  if (error) return { type: "failed", cause: error.message };
  const refusal = result.findings.find((finding) => finding.rejectedBy.includes(component));
  if (real.refused) return refusal ? undefined : { type: "missed refusal", cause: real.reason };
  if (refusal) return { type: "false refusal", cause: `${refusal.rule} at ${refusal.path}` };
  const syntax = result.findings.find((finding) => finding.rule === "syntax-error");
  if (syntax) return { type: "false syntax error", cause: syntax.message };

  const [warning] = addressWarnings(real);
  const speaksUp = result.findings.some((finding) => finding.severity !== "note");
  return warning && !speaksUp ? { type: "missed warning", cause: warning } : undefined;
}

/** Each input on which the two differ. A `deliberate` one names its entry in `DIFFERENCES`. */
export function compare(judge, inputs, verdicts, command) {
  const requests = inputs.map((input, index) => toRequest(judge, input, verdicts[index]));
  return ask(command, requests).flatMap((reply, index) => {
    const found = departure(judge, verdicts[index], reply);
    if (!found) return [];
    const { input, old } = requests[index].args;
    const findings = reply.result?.findings ?? [];
    const difference = { ...found, judge, kind: inputs[index].kind, input, old, findings };
    return { ...difference, deliberate: DIFFERENCES.find(({ is }) => is(difference))?.name };
  });
}
