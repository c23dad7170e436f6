// Takes the place of ../module.js in `netvet/inline`, which carries the module in its script.

/** The build puts the module here. */
const BASE64 = "NETVET_MODULE_BASE64";

export function moduleBytes() {
  const text = atob(BASE64);
  const bytes = new Uint8Array(text.length);
  // A plain loop: `Uint8Array.from` takes ten times as long.
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export const moduleSource = moduleBytes;
