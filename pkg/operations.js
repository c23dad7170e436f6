// One function an operation. Their documentation and types are in index.d.ts.
import { run } from "./instance.js";

/** @import * as api from "./index.js" */

/** @param {api.Given<api.SourcesOrText>} args */
const sources = (args) =>
  typeof args === "string" || ArrayBuffer.isView(args) ? { input: args } : args;

/** @type {typeof api.validate} */
export const validate = (args) => run("validate", sources(args));

/** @type {typeof api.baseline} */
export const baseline = (args) => run("baseline", sources(args));

/** @type {typeof api.fix} */
export const fix = (args) => run("fix", sources(args));

/** @type {typeof api.describe} */
export const describe = (args) => run("describe", sources(args));

/** @type {typeof api.allocate} */
export const allocate = (args) => run("allocate", sources(args));

/** @type {typeof api.suggest} */
export const suggest = (args) => run("suggest", args);

/** @type {typeof api.nodeAddresses} */
export const nodeAddresses = (args) => run("nodeAddresses", args);

/** @type {typeof api.nodeIP} */
export const nodeIP = (args) => run("nodeIP", args);

/** @type {typeof api.reconcileNode} */
export const reconcileNode = (args) => run("reconcileNode", args);

/** @type {typeof api.volumeAffinity} */
export const volumeAffinity = (args) => run("volumeAffinity", args);

/** @type {typeof api.ipwrap} */
export const ipwrap = (args) => run("ipwrap", args);

/** @type {typeof api.admit} */
export const admit = (args) => run("admit", args);

/** @type {typeof api.lookups} */
export const lookups = (args) => run("lookups", args);

/** @type {typeof api.rules} */
export const rules = () => run("rules", {});

/** @type {typeof api.settings} */
export const settings = (args) => run("settings", args);

/** @type {typeof api.paths} */
export const paths = (args) => run("paths", args);
