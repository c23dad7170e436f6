// A real etcd and kube-apiserver on loopback, in a network namespace that holds nothing else.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request as https } from "node:https";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { eventually } from "./eventually.mjs";
import { built } from "./programs.mjs";

const TOKEN = "test-token";
const API_SERVER = "https://127.0.0.1:6443";

const program = (name) => built(`target/engines/kubernetes/bin/${name}`);

const bearer = (token) => ({ authorization: `Bearer ${token}` });

function definition({ apiVersion, kind }) {
  const [group, name] = apiVersion.split("/");
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}

export class TestCluster {
  #folder = mkdtempSync(join(tmpdir(), "netvet-cluster-"));
  #servers = [];
  /** One self-signed certificate for 127.0.0.1 serves every server. */
  certificate = join(this.#folder, "tls.crt");
  key = join(this.#folder, "tls.key");

  async start() {
    const links = execFileSync("ip", ["link", "show", "up"], { encoding: "utf8" });
    assert.equal(links, "", "run this in a new network namespace, under `unshare --net`");
    execFileSync("ip", ["link", "set", "lo", "up"]);

    const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test".split(" ");
    const output = ["-out", this.certificate, "-keyout", this.key];
    execFileSync("openssl", [...request, "-addext", "subjectAltName=IP:127.0.0.1", ...output], {
      stdio: "pipe",
    });
    const tokens = join(this.#folder, "tokens.csv");
    writeFileSync(tokens, `${TOKEN},admin,1,system:masters\n`);

    this.#spawn(program("etcd"), [
      `--data-dir=${join(this.#folder, "etcd")}`,
      "--listen-client-urls=http://127.0.0.1:2379",
      "--advertise-client-urls=http://127.0.0.1:2379",
      "--listen-peer-urls=http://127.0.0.1:2380",
    ]);
    await this.serve(`${API_SERVER}/readyz`, program("kube-apiserver"), [
      "--etcd-servers=http://127.0.0.1:2379",
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      "--service-cluster-ip-range=10.96.0.0/12",
      `--tls-cert-file=${this.certificate}`,
      `--tls-private-key-file=${this.key}`,
      "--authorization-mode=RBAC",
      `--token-auth-file=${tokens}`,
      "--service-account-issuer=test",
      `--service-account-key-file=${this.key}`,
      `--service-account-signing-key-file=${this.key}`,
    ]);
  }

  /** Starts a server, waits until `healthUrl` answers 200, and returns a function that stops it. */
  async serve(healthUrl, command, args, env) {
    const { stop, log } = this.#spawn(command, args, env);
    await eventually(async () => assert.equal(await this.statusOf(healthUrl), 200)).catch(() =>
      assert.fail(`${basename(command)} did not start:\n${readFileSync(log, "utf8")}`),
    );
    return stop;
  }

  async statusOf(url) {
    return (await this.#send(url, "GET", bearer(TOKEN))).status;
  }

  /** Asks the API server, with no more rights than `user` has. */
  get(path, user) {
    return this.#send(API_SERVER + path, "GET", { ...bearer(TOKEN), "impersonate-user": user });
  }

  put(url, value, token) {
    return this.#send(url, "PUT", bearer(token), JSON.stringify(value));
  }

  async #send(url, method, headers, body) {
    const options = { method, headers, ca: readFileSync(this.certificate), agent: false };
    const [response] = await once(https(url, options).end(body), "response");
    return { status: response.statusCode, body: await text(response) };
  }

  /** Writes JSON to a file that lasts as long as the cluster, and gives its path. */
  write(name, value) {
    writeFileSync(join(this.#folder, name), JSON.stringify(value));
    return join(this.#folder, name);
  }

  /** Serves the kinds of these objects, in namespaces and with no schema. */
  async define(...objects) {
    for (const crd of objects.map(definition)) {
      assert.equal(this.apply(crd).stderr, "");
      await eventually(() => assert.equal(this.kubectl(["get", crd.metadata.name]).status, 0));
    }
  }

  apply(input, ...flags) {
    return this.kubectl(["apply", "-f", "-", ...flags], input);
  }

  /** `input` is text or an object, for `-f -`. */
  kubectl(args, input = "") {
    const access = [
      "-s",
      API_SERVER,
      "--token",
      TOKEN,
      "--certificate-authority",
      this.certificate,
    ];
    return spawnSync(program("kubectl"), [...access, ...args], {
      input: typeof input === "string" ? input : JSON.stringify(input),
      env: { HOME: this.#folder },
      encoding: "utf8",
    });
  }

  async stop() {
    for (const { stop } of this.#servers.toReversed()) await stop();
    rmSync(this.#folder, { recursive: true });
  }

  #spawn(command, args, env) {
    const log = join(this.#folder, `${basename(command)}.log`);
    const output = openSync(log, "w");
    const child = spawn(command, args, {
      env: { HOME: this.#folder, ...env },
      stdio: [0, output, output],
    });
    closeSync(output);
    const exited = once(child, "exit");
    const stop = () => {
      child.kill("SIGKILL");
      return exited;
    };
    this.#servers.push({ stop });
    return { stop, log };
  }
}
