/** @jest-environment node */
const { validate } = require("netvet");

test("bytes from Node's own realm are checked", () => {
  const input = Buffer.from("apiVersion: v1\nkind: Node\nspec: { podCIDR: 10.0.0.0/33 }\n");
  expect(validate(input).valid).toBe(false);
});
