// Runs inside `unshare -n`: reads `{judge, bin, inputs}`, and adds each verdict to the cache.
import { execFileSync } from "node:child_process";
import { networkInterfaces } from "node:os";
import { json } from "node:stream/consumers";
import { canonical, offset, SERVICE_RANGES } from "../generate/addresses.mjs";
import { ansibleVerdicts } from "./ansible.mjs";
import { apiServerVerdict, withApiServer } from "./api-server.mjs";
import { bicepVerdicts } from "./bicep.mjs";
import { saveVerdict } from "./cache.mjs";
import { controllerManagerVerdict } from "./controller-manager.mjs";
import { renderedBy } from "./helm.mjs";
import { INSTALLER_VERDICTS } from "./installers.mjs";
import { kubeadmVerdict } from "./kubeadm.mjs";
import { kustomizeVerdict } from "./kustomize.mjs";
import { EVALUATOR_OUTPUTS, evaluatorVerdicts } from "./machines.mjs";
import { openTofuVerdicts } from "./opentofu.mjs";
import { terragruntVerdict } from "./terragrunt.mjs";

if (Object.keys(networkInterfaces()).length > 0) {
  throw new Error("the real components run only in a new network namespace");
}
execFileSync("ip", ["link", "set", "lo", "up"]);
const { judge, bin, inputs } = await json(process.stdin);

/** Whether the address was taken by something other than the server's own Service. */
function isTaken({ reason }, stack) {
  if (!reason?.includes("already allocated")) return false;
  return !reason.includes(`IP ${canonical(offset(SERVICE_RANGES[stack[0]], 1))}: `);
}

/**
 * A refused request can leak its cluster IP. So an input whose address is taken is put to a new
 * server, less any previous version that was refused, until nothing came before it.
 */
async function askApiServer(questions) {
  const { stack } = questions[0].input;
  const again = [];
  await withApiServer(bin, judge, stack, async () => {
    for (const [index, { input, old }] of questions.entries()) {
      const verdict = await apiServerVerdict({ ...input, old });
      const accepted = verdict.old && old;
      const isUndisturbed = index === 0 && accepted === old;
      if (isUndisturbed || !isTaken(verdict, stack)) saveVerdict(judge, input, verdict);
      else again.push({ input, old: accepted });
    }
  });
  if (again.length > 0) await askApiServer(again);
}

if (judge.component === "kubeadm") {
  for (const input of inputs) saveVerdict(judge, input, kubeadmVerdict(bin, input));
} else if (judge.component in INSTALLER_VERDICTS) {
  const verdicts = INSTALLER_VERDICTS[judge.component](
    bin,
    inputs.map(({ text }) => text),
  );
  for (const [index, input] of inputs.entries()) saveVerdict(judge, input, verdicts[index]);
} else if (judge.component in EVALUATOR_OUTPUTS) {
  const verdicts = evaluatorVerdicts(judge.component, bin, inputs);
  for (const [index, input] of inputs.entries()) saveVerdict(judge, input, verdicts[index]);
} else if (judge.component === "ansible") {
  const verdicts = ansibleVerdicts(bin, inputs);
  for (const [index, input] of inputs.entries()) saveVerdict(judge, input, verdicts[index]);
} else if (judge.component === "helm" || judge.component === "helmfile") {
  for (const input of inputs) saveVerdict(judge, input, renderedBy(judge.component, bin, input));
} else if (judge.component === "bicep") {
  const verdicts = bicepVerdicts(bin, inputs);
  for (const [index, input] of inputs.entries()) saveVerdict(judge, input, verdicts[index]);
} else if (judge.component === "kustomize") {
  for (const input of inputs) saveVerdict(judge, input, kustomizeVerdict(bin, input));
} else if (judge.component === "opentofu") {
  for (const [input, verdict] of openTofuVerdicts(bin, inputs)) saveVerdict(judge, input, verdict);
} else if (judge.component === "terragrunt") {
  for (const input of inputs) saveVerdict(judge, input, terragruntVerdict(bin, input));
} else if (judge.component === "kube-controller-manager") {
  await withApiServer(bin, judge, undefined, async () => {
    for (const input of inputs)
      saveVerdict(judge, input, await controllerManagerVerdict(bin, input));
  });
} else {
  for (const stack of new Set(inputs.map((input) => String(input.stack)))) {
    const batch = inputs.filter((input) => String(input.stack) === stack);
    await askApiServer(batch.map((input) => ({ input, old: input.old })));
  }
}
