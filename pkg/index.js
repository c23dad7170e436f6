import { Instance } from "./instance.js";
import { locate } from "./module.js";
import { functionsOf } from "./operations.js";
import * as glue from "./wasm/netvet.js";

export { NetvetError } from "./error.js";

export const {
  init,
  call,
  validate,
  baseline,
  fix,
  describe,
  files,
  allocate,
  inventory,
  free,
  suggest,
  nodeAddresses,
  nodeIP,
  reconcileNode,
  volumeAffinity,
  ipwrap,
  admit,
  lookups,
  rules,
  settings,
  paths,
} = functionsOf(new Instance(glue, locate));
