// The ranges that a real kube-controller-manager gives to nodes which join one at a time.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { KUBECONFIG, send } from "./api-server.mjs";

const NODES = "/api/v1/nodes";
const PATIENCE_MS = 120_000;

async function call(method, path, object) {
  const { ok, body } = await send(method, path, object && JSON.stringify(object));
  if (!ok) throw new Error(`${method} ${path}: ${body}`);
  return JSON.parse(body);
}

function start(bin, kubeconfig, flags) {
  const args = [
    `--kubeconfig=${kubeconfig}`,
    "--controllers=nodeipam",
    "--leader-elect=false",
    "--secure-port=0",
    "--kube-api-qps=1000",
    ...flags,
  ];
  const child = spawn(join(bin, "kube-controller-manager"), args, {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const manager = { child, log: "", closed: once(child, "close") };
  child.stderr.on("data", (chunk) => {
    manager.log += chunk;
  });
  return manager;
}

/** Empty if the manager says that it has none left, or has exited. */
async function rangesGivenTo(node, manager) {
  const { name } = node.metadata;
  await call("POST", NODES, node);
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(25)) {
    const { spec } = await call("GET", `${NODES}/${name}`);
    if (spec.podCIDRs) return spec.podCIDRs;
    if (manager.child.exitCode !== null || manager.log.includes("no remaining CIDRs")) return [];
  }
  throw new Error(`the controller manager did not serve ${name}:\n${manager.log.slice(-2000)}`);
}

/** `{refused, reason?, given}`. `given` ends with the first node that got nothing. */
export async function controllerManagerVerdict(bin, { flags, holding, joining }) {
  const folder = mkdtempSync(join(tmpdir(), "netvet-differential-"));
  const kubeconfig = join(folder, "kubeconfig");
  writeFileSync(kubeconfig, JSON.stringify(KUBECONFIG));
  for (const node of holding) await call("POST", NODES, node);

  const manager = start(bin, kubeconfig, flags);
  const given = [];
  try {
    for (const node of joining) {
      given.push(await rangesGivenTo(node, manager));
      if (given.at(-1).length === 0) break;
    }
  } finally {
    manager.child.kill("SIGKILL");
    await manager.closed;
    rmSync(folder, { recursive: true });
  }
  await call("DELETE", NODES);
  const refused = manager.child.exitCode !== null;
  return { refused, reason: refused ? manager.log.trim().split("\n").at(-1) : undefined, given };
}
