// One round of what kube-mgmt does with engines/opa/kube-mgmt.args: each kind that is served goes to OPA whole.
import assert from "node:assert/strict";
import { replicated } from "./admission.mjs";

/** `get(path)` asks the API server, and `put(path, value)` OPA. Both give `{ status, body }`. */
export async function replicate(get, put) {
  for (const { apiVersion, resource } of replicated()) {
    const { status, body } = await get(
      `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}/${resource}`,
    );
    if (status === 404) continue;
    assert.equal(status, 200, body);
    const [list, stored] = [JSON.parse(body), {}];
    for (const item of list.items) {
      const { namespace, name } = item.metadata;
      if (namespace) stored[namespace] ??= {};
      const kind = list.kind.replace(/List$/, "");
      (namespace ? stored[namespace] : stored)[name] = { apiVersion, kind, ...item };
    }
    assert.equal((await put(`/v1/data/kubernetes/${resource}`, stored)).status, 204);
  }
}
