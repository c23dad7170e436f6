// The Kubewarden policy's host calls, against a host that answers as each test says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { admissionRequest, LIVE, pool, service, serviceCidr } from "./support/admission.mjs";
import { askInNode, discoveryFailure, unknownKind } from "./support/kubewarden.mjs";

const judge = (object, answer, settings = LIVE) =>
  askInNode("validate", { request: admissionRequest(object), settings }, answer);

const NEW_POOL = pool("new", "192.168.10.200/30");

/** A cluster that is empty but for one kind. */
const answering = (kind, answer) => (_, request) =>
  request.kind === kind ? answer(request) : { items: [] };

const throwing = (error) => (request) => {
  throw error(request);
};

test("the host is not called without `live`, nor when the policy loads", () => {
  for (const settings of [null, { version: 1 }, { version: 1, live: false }]) {
    assert.deepEqual(judge(NEW_POOL, undefined, settings), { accepted: true });
  }
  assert.deepEqual(askInNode("validate_settings", LIVE), { valid: true });
  assert.match(askInNode("validate_settings", { version: 1, live: "yes" }).message, /`live`/);
  assert.match(askInNode("validate_settings", { live: true }).message, /version: 1/);
});

test("a Service costs two calls, each with masks, and one of them for one object", () => {
  const calls = [];
  judge(service("10.96.0.20"), (call, { kind, namespace, field_selector, field_masks }) => {
    calls.push(
      [call, kind, namespace, field_selector, field_masks.at(-1)].filter(Boolean).join(" "),
    );
    return { items: [] };
  });
  assert.deepEqual(calls, [
    "kubewarden/kubernetes/list_resources_by_namespace ConfigMap kube-system metadata.name=kubeadm-config data.ClusterConfiguration",
    "kubewarden/kubernetes/list_resources_all ServiceCIDR spec",
  ]);
});

test("a kind that the cluster does not serve is empty", () => {
  for (const error of [unknownKind, (request) => discoveryFailure(request, 404)]) {
    assert.deepEqual(judge(NEW_POOL, answering("IPPool", throwing(error))), { accepted: true });
  }
});

test("an older version is listed where the newer one is not served", () => {
  const inBeta = (request) => {
    if (request.api_version !== "networking.k8s.io/v1beta1") throw unknownKind(request);
    return { items: [serviceCidr("more", "192.168.10.0/24")] };
  };
  assert.match(judge(NEW_POOL, answering("ServiceCIDR", inBeta)).message, /ServiceCIDR\/more/);
});

test("a Node counts however much of it the host sends, and however it is spelt", () => {
  const annotations = { note: "x", "alpha.kubernetes.io/provided-node-ip": "192.168.10.201" };
  const node = { apiVersion: "v1", kind: "Node", metadata: { name: "n1", annotations } };
  const whole = { ...node, spec: { taints: [] }, status: { images: [{ names: ["a"] }] } };
  for (const list of [
    { kind: "NodeList", items: [whole], metadata: {} },
    { items: [{ ...node, spec: null }] },
    JSON.stringify({ items: [whole] }, null, "\t"),
    JSON.stringify({ items: [whole] }).replaceAll("/", "\\/"),
  ]) {
    const { message } = judge(
      NEW_POOL,
      answering("Node", () => list),
    );
    assert.match(message, /192.168.10.201, see Node\/n1/);
  }
});

test("any other failure refuses, and names the kind", () => {
  for (const [kind, answer] of [
    ["IPPool", throwing((request) => discoveryFailure(request, 503))],
    ["IPPool", throwing((request) => discoveryFailure(request, 403))],
    ["IPPool", throwing(() => new Error("the list ended with code: 404"))],
    ["IPPool", throwing(() => new Error(""))],
    ["Node", throwing(unknownKind)],
    ["Node", () => '{"items": ['],
    ["Node", () => ({ kind: "Status", code: 500 })],
    ["Node", () => ({ items: [null] })],
  ]) {
    const { accepted, code, message } = judge(NEW_POOL, answering(kind, answer));
    assert.deepEqual([accepted, code], [false, 500], `${kind}: ${answer}`);
    assert(message.includes(kind), message);
  }
});
