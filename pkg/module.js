// Where the WebAssembly module is. `netvet/inline` is built with inline/module.js in this file's place.

// Bundlers recognise this exact form, and copy the file. A second mention would be a second copy.
const moduleUrl = () => new URL("./wasm/netvet_bg.wasm", import.meta.url);

/** Its bytes, if they can be had at once. No import of `node:fs`: bundlers would follow it. */
export function moduleBytes() {
  const url = moduleUrl();
  if (url.protocol !== "file:") return undefined;
  return globalThis.process?.getBuiltinModule?.("node:fs").readFileSync(url);
}

export const moduleSource = () => moduleBytes() ?? moduleUrl();
