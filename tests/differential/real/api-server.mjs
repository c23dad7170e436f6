// A throw-away etcd and kube-apiserver on loopback, and their verdict on an object.
import { spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serviceRanges } from "../generate/services.mjs";

const ETCD = "http://127.0.0.1:2379";
/** For runs without Services: a range that no generated IPAddress can collide with. */
const SPARE_RANGE = "198.18.0.0/24";
const COLLECTIONS = {
  ClusterCIDR: "clustercidrs",
  Deployment: "namespaces/default/deployments",
  EndpointSlice: "namespaces/default/endpointslices",
  Endpoints: "namespaces/default/endpoints",
  IPAddress: "ipaddresses",
  NetworkPolicy: "namespaces/default/networkpolicies",
  Node: "nodes",
  Pod: "namespaces/default/pods",
  Service: "namespaces/default/services",
  ServiceCIDR: "servicecidrs",
};

const token = randomUUID();
// The server signs its own certificate, and nothing else can reach this network namespace.
const agent = new Agent({ keepAlive: true, rejectUnauthorized: false });

/** For another component to reach the server with. */
export const KUBECONFIG = {
  clusters: [
    {
      name: "own",
      cluster: { server: "https://127.0.0.1:6443", "insecure-skip-tls-verify": true },
    },
  ],
  users: [{ name: "own", user: { token } }],
  contexts: [{ name: "own", context: { cluster: "own", user: "own" } }],
  "current-context": "own",
};

export async function send(method, path, body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/yaml" };
  const sent = request({ host: "127.0.0.1", port: 6443, method, path, headers, agent }).end(body);
  const [response] = await once(sent, "response");
  const warnings = response.headersDistinct.warning ?? [];
  return { ok: response.statusCode < 300, warnings, body: await readAll(response) };
}

async function untilReady(log) {
  const paths = ["/readyz", "/api/v1/namespaces/default/services/kubernetes"];
  for (let tries = 0; tries < 600; tries++) {
    const replies = await Promise.all(paths.map((path) => send("GET", path).catch(() => ({}))));
    if (replies.every((reply) => reply.ok)) return;
    await sleep(200);
  }
  throw new Error(`kube-apiserver did not start:\n${readFileSync(log, "utf8").slice(-2000)}`);
}

/** Runs `work` against a new server whose service ranges are of the families `stack`. */
export async function withApiServer(bin, { flags }, stack, work) {
  const folder = mkdtempSync(join(tmpdir(), "netvet-differential-"));
  const [key, tokens, log] = ["key.pem", "tokens.csv", "log"].map((name) => join(folder, name));
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  writeFileSync(key, privateKey.export({ type: "pkcs1", format: "pem" }));
  writeFileSync(tokens, `${token},tester,tester,system:masters\n`);

  const output = openSync(log, "a");
  const start = (name, args) => spawn(join(bin, name), args, { stdio: ["ignore", output, output] });
  const children = [
    start("etcd", [
      `--data-dir=${join(folder, "etcd")}`,
      `--listen-client-urls=${ETCD}`,
      `--advertise-client-urls=${ETCD}`,
      "--listen-peer-urls=http://127.0.0.1:2380",
      "--unsafe-no-fsync",
    ]),
    start("kube-apiserver", [
      `--etcd-servers=${ETCD}`,
      `--cert-dir=${folder}`,
      `--token-auth-file=${tokens}`,
      `--service-account-key-file=${key}`,
      `--service-account-signing-key-file=${key}`,
      "--service-account-issuer=netvet",
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      // No controller manager runs, so nothing would make a Pod's service account.
      "--disable-admission-plugins=ServiceAccount",
      `--service-cluster-ip-range=${stack ? serviceRanges(stack) : SPARE_RANGE}`,
      ...flags,
    ]),
  ];
  const exits = children.map((child) => once(child, "exit"));
  try {
    await untilReady(log);
    await work();
  } finally {
    agent.destroy();
    for (const child of children) child.kill("SIGKILL");
    await Promise.all(exits);
    rmSync(folder, { recursive: true });
  }
}

/** A few inputs make the server abort that one request. Nothing is stored, so it is a refusal. */
function aborted(error) {
  if (error.code !== "ECONNRESET") throw error;
  return { ok: false, warnings: [], body: JSON.stringify({ message: "aborted the request" }) };
}

function toVerdict({ ok, warnings, body }) {
  return { refused: !ok, reason: ok ? undefined : JSON.parse(body).message, warnings };
}

async function remove(path) {
  const { ok, body } = await send("DELETE", path);
  if (!ok) throw new Error(`could not delete ${path}: ${body}`);
}

/** A Service as the server holds it, with the addresses and families that it filled in. */
function storedService({ apiVersion, kind, metadata: { name, annotations }, spec }) {
  return JSON.stringify({ apiVersion, kind, metadata: { name, annotations }, spec });
}

/**
 * `{refused, reason?, warnings, old?}`. `old` is what the input replaced: it is absent for a
 * create, and an update whose previous version the server refuses is judged as a create.
 */
export async function apiServerVerdict({ apiVersion, kind, text, old }) {
  const collection = `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}/${COLLECTIONS[kind]}`;
  // A dry run does not ask the allocator whether an address is free, so Services are written.
  const isService = kind === "Service";
  const query = isService ? "" : "?dryRun=All";

  const before = old && (await send("POST", collection, old));
  if (before?.ok) {
    const stored = JSON.parse(before.body);
    const path = `${collection}/${stored.metadata.name}`;
    const reply = await send("PUT", path + query, text).catch(aborted);
    await remove(path);
    return { ...toVerdict(reply), old: isService ? storedService(stored) : old };
  }
  const reply = await send("POST", collection + query, text).catch(aborted);
  if (reply.ok && isService) await remove(`${collection}/${JSON.parse(reply.body).metadata.name}`);
  return toVerdict(reply);
}
