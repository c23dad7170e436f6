import { anyFlannelConfig, anyHostLocalConfig } from "./cnis.mjs";
import { anyKindCluster } from "./kind.mjs";
import { anyKopsCluster } from "./kops.mjs";
import { anyKubeadmFile } from "./kubeadm.mjs";
import { anyObject } from "./objects.mjs";
import { Random } from "./random.mjs";
import { anyService, clusterContext } from "./services.mjs";
import { anyTalosMachine } from "./talos.mjs";
import { toText, toYaml } from "./yaml.mjs";

const STACKS = [[4], [6], [4, 6], [6, 4]];
const SERVICE_SHARE = 0.4;

/** By component: the documents of one file. */
const FILES = {
  kubeadm: anyKubeadmFile,
  talos: anyTalosMachine,
  kind: anyKindCluster,
  kops: anyKopsCluster,
};

/** By component: the value of a file that is JSON and nothing else. */
const JSON_FILES = { flannel: anyFlannelConfig, "host-local": anyHostLocalConfig };

function jsonInput(random, { component }) {
  return { kind: component, text: `${JSON.stringify(JSON_FILES[component](random), null, 2)}\n` };
}

function fileInput(random, { component, release, minor }) {
  const documents = FILES[component](random, release, minor);
  const text = documents.map((document) => toYaml(random, document)).join("---\n");
  return { kind: documents[0].kind, text };
}

function apiServerInput(random, { minor }) {
  const stack = random.maybe(SERVICE_SHARE, () => random.pick(STACKS));
  const { object, old } = stack ? anyService(random, stack) : anyObject(random, minor);
  return {
    apiVersion: object.apiVersion,
    kind: object.kind,
    text: toText(random, object),
    old: old && JSON.stringify(old),
    stack,
    context: stack && clusterContext(stack, minor),
  };
}

/** `judge.count` different inputs. Each judge has a stream of its own. */
export function generate(judge, seed) {
  const random = new Random(`${seed} ${judge.id}`);
  let next = apiServerInput;
  if (judge.component in FILES) next = fileInput;
  if (judge.component in JSON_FILES) next = jsonInput;
  const inputs = new Map();
  while (inputs.size < judge.count) {
    const input = next(random, judge);
    inputs.set(identity(input), input);
  }
  return [...inputs.values()];
}

/** All that the real component's verdict depends on. */
export const identity = ({ text, old, stack }) => JSON.stringify([text, old, stack]);
