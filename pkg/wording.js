// What the playground calls the parts of an account of what was read.

/** @import * as T from "./types.js" */

/** @type {Record<T.Lacked, string>} */
export const FACTS = {
  "pod-range": "pod range",
  "service-range": "service range",
  "node-addresses": "node addresses",
  cni: "CNI",
  "load-balancer-pools": "load-balancer pools",
  "site-networks": "reserved networks",
};

/** @type {Record<T.JoinReason, string>} */
export const REASONS = {
  declares: "declares it",
  settings: "the settings say so",
  reference: "names it",
  bundle: "comes with the others",
  addresses: "its addresses show it",
  folder: "guess: by its folder",
  name: "guess: by a name in its path",
  "only-cluster": "guess: there is one cluster",
  together: "guess: given together",
};
