// Jest's jsdom environment has no text codecs, though the Node beneath it does. The build points the
// bundles that Jest loads here, so that no global is changed. A bare `process` would make
// some bundlers add a polyfill.

export const { TextDecoder, TextEncoder } =
  globalThis.TextDecoder === undefined
    ? globalThis.process.getBuiltinModule("node:util")
    : globalThis;
