// Takes the place of an entry's module.js in its inline form, which carries the module in its script.

/** The build puts the module here. */
const BASE64 = "NETVET_MODULE_BASE64";

export function locate() {
  const text = atob(BASE64);
  const bytes = new Uint8Array(text.length);
  // A plain loop: `Uint8Array.from` takes ten times as long.
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}
