// Kubewarden's side of a policy's `kubernetes` calls, and two waPC hosts that pass such calls on.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { readYaml } from "./admission.mjs";
import { built, POLICY } from "./programs.mjs";

/** What a lookup of an unknown API, and of an unknown kind in a known one, fails with. */
export const discoveryFailure = ({ api_version, kind }, code) =>
  new Error(`error finding resource ${api_version} / ${kind}: ApiError (Status { code: ${code} })`);
export const unknownKind = ({ api_version, kind }) =>
  new Error(`Cannot find resource ${api_version}/${kind}`);

/** Kubewarden masks neither the type nor `metadata`. */
export function masked({ apiVersion, kind, metadata, ...data }, masks) {
  const { managedFields: _, ...kept } = metadata;
  const paths = masks.map((mask) => mask.split("."));
  return { apiVersion, kind, metadata: kept, ...pruned(data, paths) };
}

function pruned(value, paths) {
  if (paths.some((path) => path.length === 0) || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => pruned(item, paths));
  const under = (key) => paths.filter(([first]) => first === key).map((path) => path.slice(1));
  const kept = Object.entries(value).filter(([key]) => under(key).length > 0);
  return Object.fromEntries(kept.map(([key, child]) => [key, pruned(child, under(key))]));
}

/** Answers calls from an API server, within what the shipped files grant. `get` gives `{ status, body }`. */
export function servedBy(get) {
  const { hostCapabilities } = readYaml("engines/kubewarden/metadata.yml");
  const [{ spec }] = readYaml("engines/kubewarden/policy.yaml").items;
  return async (call, request) => {
    const { api_version, kind, namespace, field_selector, field_masks } = request;
    assert(hostCapabilities.map((path) => `kubewarden/${path}`).includes(call), call);
    const isGranted = (grant) => grant.apiVersion === api_version && grant.kind === kind;
    assert(spec.contextAwareResources.some(isGranted), `${api_version} ${kind} is not granted`);

    const api = api_version === "v1" ? "/api/v1" : `/apis/${api_version}`;
    const discovery = await get(api);
    if (discovery.status !== 200) throw discoveryFailure(request, discovery.status);
    const resource = JSON.parse(discovery.body).resources.find((served) => served.kind === kind);
    if (!resource) throw unknownKind(request);

    const scope = call.endsWith("by_namespace") ? `/namespaces/${namespace}` : "";
    const query = new URLSearchParams(field_selector && { fieldSelector: field_selector });
    const { status, body } = await get(`${api}${scope}/${resource.name}?${query}`);
    if (status !== 200) throw new Error(JSON.parse(body).message);
    return { items: JSON.parse(body).items.map((item) => masked(item, field_masks)) };
  };
}

/** The policy under the crates of Kubewarden's evaluator. `answer(call, request)` may throw. */
export function startWapcHost() {
  const program = built("tests/hosts/wapc-host/target/debug/wapc-host");
  const host = spawn(program, [POLICY], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(host.stdout)[Symbol.asyncIterator]();
  async function exchange(line) {
    host.stdin.write(`${line.replaceAll("\n", " ")}\n`);
    const { value } = await lines.next();
    assert(value, "the waPC host stopped");
    return value;
  }
  async function ask(operation, payload, answer) {
    let line = await exchange(`${operation} ${JSON.stringify(payload)}`);
    while (line.startsWith("? ")) {
      const [, call, request] = /^\? (\S+) (.*)/.exec(line);
      const outcome = await Promise.resolve(JSON.parse(request))
        .then((parsed) => answer(call, parsed))
        .then(
          (reply) => `ok ${JSON.stringify(reply)}`,
          (error) => `error ${error.message}`,
        );
      line = await exchange(outcome);
    }
    return JSON.parse(line);
  }
  return { ask, stop: () => host.kill() };
}

let module;

/** The same in Node, with as much of a waPC host as one call needs. A reply that is text is sent as it is. */
export function askInNode(operation, payload, answer) {
  module ??= new WebAssembly.Module(readFileSync(POLICY));
  const request = [operation, JSON.stringify(payload)].map((text) => Buffer.from(text));
  const view = (at, length) => Buffer.from(exports.memory.buffer, at, length);
  let reply;
  let outcome;
  const wapc = {
    __guest_request(operationAt, payloadAt) {
      request[0].copy(view(operationAt));
      request[1].copy(view(payloadAt));
    },
    __guest_response(at, length) {
      reply = JSON.parse(view(at, length).toString());
    },
    __guest_error: (at, length) => assert.fail(view(at, length).toString()),
    __host_call(...spans) {
      const texts = [0, 2, 4, 6].map((i) => view(spans[i], spans[i + 1]).toString());
      assert(answer, `the policy called ${texts.join(" ")}`);
      try {
        const answered = answer(texts.slice(0, 3).join("/"), JSON.parse(texts[3]));
        outcome = Buffer.from(typeof answered === "string" ? answered : JSON.stringify(answered));
        return 1;
      } catch (error) {
        outcome = Buffer.from(error.message);
        return 0;
      }
    },
    __host_response_len: () => outcome.length,
    __host_response: (at) => outcome.copy(view(at)),
    __host_error_len: () => outcome.length,
    __host_error: (at) => outcome.copy(view(at)),
  };
  const { exports } = new WebAssembly.Instance(module, { wapc });
  exports.wapc_init();
  exports.__guest_call(request[0].length, request[1].length);
  return reply;
}
