// The life of one module's WebAssembly instance: loading it, calling it and replacing it.
import { NetvetError } from "./error.js";

/** WebAssembly memory never shrinks, so an instance that has grown past this is let go. */
const MAX_IDLE_BYTES = 64 * 1024 * 1024;

export class Instance {
  #glue;
  #locate;
  #isLoaded = false;
  /** @type {Promise<void> | undefined} */
  #loading;

  /**
   * @param {typeof import("./wasm/netvet.js")} glue What wasm-bindgen wrote for the module.
   * @param {() => URL | Uint8Array<ArrayBuffer>} locate Where the module is, or its bytes.
   */
  constructor(glue, locate) {
    this.#glue = glue;
    this.#locate = locate;
  }

  /** @param {import("./index.js").ModuleSource} [source] */
  init(source) {
    this.#loading ??= this.#load(source).catch((error) => {
      this.#loading = undefined;
      throw error;
    });
    return this.#loading;
  }

  /**
   * @param {string} op
   * @param {unknown} args
   * @returns {any}
   */
  run(op, args) {
    const reply = this.#guarded(() => this.#glue.run(op, args));
    if (reply.error) throw new NetvetError(reply.error.code, reply.error.message);
    return reply.result;
  }

  /** @param {string} request */
  call(request) {
    if (typeof request !== "string") return errorReply("bad-arguments", "a request is JSON text");
    try {
      return this.#guarded(() => this.#glue.call(request));
    } catch (error) {
      if (error instanceof NetvetError) return errorReply(error.code, error.message);
      throw error;
    }
  }

  /** @param {import("./index.js").ModuleSource} [source] */
  async #load(source) {
    if (this.#isLoaded) return;
    await this.#glue.default({ module_or_path: source ?? this.#bytes() ?? this.#locate() });
    this.#isLoaded = true;
  }

  #loadNow() {
    const module = this.#bytes();
    if (!module) {
      throw new NetvetError("not-initialized", "netvet is not loaded yet: `await init()` first");
    }
    this.#glue.initSync({ module });
    this.#isLoaded = true;
  }

  /** The module's bytes, if they can be had at once. No import of `node:fs`: bundlers would follow it. */
  #bytes() {
    const place = this.#locate();
    if (ArrayBuffer.isView(place)) return place;
    if (place.protocol !== "file:") return undefined;
    return globalThis.process?.getBuiltinModule?.("node:fs").readFileSync(place);
  }

  /**
   * Anything thrown through the module leaves its stack and heap in an unknown state, so the next
   * call gets a new instance.
   * @template T
   * @param {() => T} enter
   */
  #guarded(enter) {
    if (!this.#isLoaded) this.#loadNow();
    try {
      const reply = enter();
      if (this.#glue.memoryBytes() > MAX_IDLE_BYTES) this.#glue.__wbg_reset_state();
      return reply;
    } catch (cause) {
      this.#glue.__wbg_reset_state();
      throw new NetvetError("internal", `the module stopped: ${cause}`, { cause });
    }
  }
}

/**
 * @param {string} code
 * @param {string} message
 */
const errorReply = (code, message) => JSON.stringify({ error: { code, message } });
