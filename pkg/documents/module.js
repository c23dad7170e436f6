// Where the WebAssembly module is. `netvet/documents/inline` has pkg/inline/module.js in this file's place.

// Bundlers recognise this exact form, and copy the file. A second mention would be a second copy.
export const locate = () => new URL("./wasm/netvet_bg.wasm", import.meta.url);
