// The library's functions, over either module. Their documentation and types are in index.d.ts.

/** @import * as api from "./index.js" */

/** @param {api.Given<api.SourcesOrText>} args */
const sources = (args) =>
  typeof args === "string" || ArrayBuffer.isView(args) ? { input: args } : args;

/**
 * @param {import("./instance.js").Instance} instance
 * @returns {Omit<typeof import("./index.js"), "NetvetError">}
 */
export function functionsOf(instance) {
  return {
    init: (source) => instance.init(source),
    call: (request) => instance.call(request),
    validate: (args) => instance.run("validate", sources(args)),
    baseline: (args) => instance.run("baseline", sources(args)),
    fix: (args) => instance.run("fix", sources(args)),
    describe: (args) => instance.run("describe", sources(args)),
    files: (args) => instance.run("files", sources(args)),
    allocate: (args) => instance.run("allocate", sources(args)),
    inventory: (args) => instance.run("inventory", sources(args)),
    free: (args) => instance.run("free", args),
    suggest: (args) => instance.run("suggest", args),
    nodeAddresses: (args) => instance.run("nodeAddresses", args),
    nodeIP: (args) => instance.run("nodeIP", args),
    reconcileNode: (args) => instance.run("reconcileNode", args),
    volumeAffinity: (args) => instance.run("volumeAffinity", args),
    ipwrap: (/** @type {unknown} */ args) => instance.run("ipwrap", args),
    admit: (args) => instance.run("admit", args),
    lookups: (args) => instance.run("lookups", args),
    rules: () => instance.run("rules", {}),
    settings: (args) => instance.run("settings", args),
    paths: (args) => instance.run("paths", args),
  };
}
