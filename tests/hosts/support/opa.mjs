// The `opa` binary as a server on a Unix socket, with the shipped policies loaded.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { eventually } from "./eventually.mjs";
import { built, fromRoot } from "./programs.mjs";

/** `evaluate(expression, input)` gives `{ result }` or `{ error }`, eight queries at a time. */
export async function startOpa() {
  const folder = mkdtempSync(join(tmpdir(), "netvet-opa-"));
  const socketPath = join(folder, "socket");
  const flags = ["--skip-version-check", "--log-level=error", `--addr=unix://${socketPath}`];
  const args = ["run", "--server", ...flags, fromRoot("engines/opa/policy")];
  const server = spawn(built("dist/opa"), args, { stdio: "inherit" });
  const exited = once(server, "exit");
  const agent = new Agent({ maxSockets: 8 });

  async function evaluate(expression, input) {
    const post = request({ socketPath, agent, method: "POST", path: "/v1/query" });
    post.end(JSON.stringify({ query: `value := ${expression}`, input }));
    const [response] = await once(post, "response");
    const body = await json(response);
    return response.statusCode === 200 ? { result: body.result?.[0].value } : { error: body };
  }

  async function stop() {
    server.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true });
  }

  await eventually(() => evaluate("true"));
  return { evaluate, stop };
}
