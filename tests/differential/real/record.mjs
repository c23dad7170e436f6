// Runs inside `unshare -n`: reads `{judge, bin, inputs}`, and adds each verdict to the cache.
import { execFileSync } from "node:child_process";
import { networkInterfaces } from "node:os";
import { json } from "node:stream/consumers";
import { apiServerVerdict, withApiServer } from "./api-server.mjs";
import { saveVerdict } from "./cache.mjs";
import { kubeadmVerdict } from "./kubeadm.mjs";

if (Object.keys(networkInterfaces()).length > 0) {
  throw new Error("the real components run only in a new network namespace");
}
execFileSync("ip", ["link", "set", "lo", "up"]);
const { judge, bin, inputs } = await json(process.stdin);

/** Refused requests can leak a cluster IP, so a server that has seen many may be wrong about one. */
const isTaken = ({ reason }) => reason?.includes("already allocated");

async function askApiServer(batch, isDoubtful) {
  const doubtful = [];
  await withApiServer(bin, judge, batch[0].stack, async () => {
    for (const input of batch) {
      const verdict = await apiServerVerdict(input);
      if (isDoubtful(verdict)) doubtful.push(input);
      else saveVerdict(judge, input, verdict);
    }
  });
  if (doubtful.length > 0) await askApiServer(doubtful, () => false);
}

if (judge.component === "kubeadm") {
  for (const input of inputs) saveVerdict(judge, input, kubeadmVerdict(bin, input));
} else {
  for (const stack of new Set(inputs.map((input) => String(input.stack)))) {
    const batch = inputs.filter((input) => String(input.stack) === stack);
    await askApiServer(batch, isTaken);
  }
}
