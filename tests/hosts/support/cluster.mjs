// A real etcd and kube-apiserver on loopback, in a network namespace that holds nothing else.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { eventually } from "./eventually.mjs";
import { built } from "./programs.mjs";

const TOKEN = "test-token";
const API_SERVER = "https://127.0.0.1:6443";

const program = (name) => built(`target/engines/kubernetes/bin/${name}`);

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
      `--token-auth-file=${tokens}`,
      "--service-account-issuer=test",
      `--service-account-key-file=${this.key}`,
      `--service-account-signing-key-file=${this.key}`,
    ]);
  }

  /** Starts a server, waits until `healthUrl` answers 200, and returns a function that stops it. */
  async serve(healthUrl, command, args) {
    const { stop, log } = this.#spawn(command, args);
    await eventually(async () => assert.equal(await this.statusOf(healthUrl), 200)).catch(() =>
      assert.fail(`${basename(command)} did not start:\n${readFileSync(log, "utf8")}`),
    );
    return stop;
  }

  async statusOf(url) {
    const headers = { authorization: `Bearer ${TOKEN}` };
    const request = get(url, { ca: readFileSync(this.certificate), headers, agent: false });
    const [response] = await once(request, "response");
    return response.resume().statusCode;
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

  #spawn(command, args) {
    const log = join(this.#folder, `${basename(command)}.log`);
    const output = openSync(log, "w");
    const child = spawn(command, args, { env: { HOME: this.#folder }, stdio: [0, output, output] });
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
