// The life of the one WebAssembly instance: loading it, calling it and replacing it.
import { NetvetError } from "./error.js";
import { moduleBytes, moduleSource } from "./module.js";
import * as glue from "./wasm/netvet.js";

/** WebAssembly memory never shrinks, so an instance that has grown past this is let go. */
const MAX_IDLE_BYTES = 64 * 1024 * 1024;

/** @type {{ memory: WebAssembly.Memory } | undefined} */
let instance;
/** @type {Promise<void> | undefined} */
let loading;

/** @type {typeof import("./index.js").init} */
export function init(source) {
  loading ??= load(source).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** @param {import("./index.js").ModuleSource} [source] */
async function load(source) {
  if (instance) return;
  instance = await glue.default({ module_or_path: source ?? moduleSource() });
}

function loadNow() {
  const module = moduleBytes();
  if (module) return glue.initSync({ module });
  throw new NetvetError("not-initialized", "netvet is not loaded yet: `await init()` first");
}

/**
 * Anything thrown through the module leaves its stack and heap in an unknown state, so the next
 * call gets a new instance.
 * @template T
 * @param {() => T} enter
 */
function guarded(enter) {
  instance ??= loadNow();
  try {
    const reply = enter();
    if (instance.memory.buffer.byteLength > MAX_IDLE_BYTES) instance = glue.reinstantiate();
    return reply;
  } catch (cause) {
    instance = glue.reinstantiate();
    throw new NetvetError("internal", `the module stopped: ${cause}`, { cause });
  }
}

/**
 * @param {string} op
 * @param {unknown} args
 * @returns {any}
 */
export function run(op, args) {
  const reply = guarded(() => glue.run(op, args));
  if (reply.error) throw new NetvetError(reply.error.code, reply.error.message);
  return reply.result;
}

/** @type {typeof import("./index.js").call} */
export function call(request) {
  if (typeof request !== "string") return errorReply("bad-arguments", "a request is JSON text");
  try {
    return guarded(() => glue.call(request));
  } catch (error) {
    if (error instanceof NetvetError) return errorReply(error.code, error.message);
    throw error;
  }
}

/**
 * @param {string} code
 * @param {string} message
 */
const errorReply = (code, message) => JSON.stringify({ error: { code, message } });
