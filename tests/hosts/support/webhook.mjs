// The OPA server as a test cluster's webhook, set up as docs/policy-engines.md says.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { built, fromRoot } from "./programs.mjs";

const ADDRESS = "127.0.0.1:8443";
export const OPA = `https://${ADDRESS}`;
export const REPLICATOR_TOKEN = "replicator-token";

export const succeeds = ({ status, stderr }) => assert.equal(status, 0, stderr);

export function refused({ status, stderr }, words) {
  assert.equal(status, 1);
  assert.match(stderr, /admission webhook "netvet\.example\.com" denied the request/);
  assert.match(stderr, words);
}

/** Gives a function that stops the server. */
export async function startWebhook(site, settingsFile) {
  const args = [
    ...["run", "--server", "--skip-version-check", "--ignore=*_test.rego"],
    ...["--authentication=token", "--authorization=basic", `--addr=${ADDRESS}`],
    `--tls-cert-file=${site.certificate}`,
    `--tls-private-key-file=${site.key}`,
    fromRoot("engines/opa/policy"),
    settingsFile,
  ];
  const env = { NETVET_REPLICATOR_TOKEN: REPLICATOR_TOKEN };
  const stop = await site.serve(`${OPA}/health`, built("dist/opa"), args, env);
  const webhook = readFileSync(fromRoot("engines/opa/webhook.yaml"), "utf8")
    .replaceAll("OPA_ADDRESS", ADDRESS)
    .replaceAll("CA_BUNDLE", readFileSync(site.certificate, "base64"));
  succeeds(site.apply(webhook));
  return stop;
}
