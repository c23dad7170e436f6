import { init, validate } from "netvet";

/** The error from before the module is loaded, then the verdict on a faulty Node. */
export async function report() {
  const input = "apiVersion: v1\nkind: Node\nmetadata: {name: a}\nspec: {podCIDR: 10.0.0.0/33}\n";
  let early;
  try {
    validate(input);
  } catch (error) {
    early = error.code;
  }
  await init();
  return `${early}, then refused by ${validate(input).findings[0].rejectedBy}`;
}
