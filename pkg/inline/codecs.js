// Jest's jsdom environment has no text codecs, though the Node beneath it does. The build points the
// bundles that Jest loads here, so that no global is changed.

export const { TextDecoder, TextEncoder } =
  globalThis.TextDecoder === undefined ? process.getBuiltinModule("node:util") : globalThis;
