/** @jest-environment-options {"customExportConditions": [""]} */
const { ipwrap } = require("netvet");

test("it loads in jsdom without the browser condition, which some projects turn off", () => {
  expect(ipwrap({ value: "::1" })).toBe("[::1]");
});
