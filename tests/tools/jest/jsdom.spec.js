require("netvet/map");
const { describe: describeClusters, fix, init, NetvetError, validate } = require("netvet");
const { decode, encode } = require("netvet/encoding");

const INPUT = `apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking: { podSubnet: 10.244.0.1/16 } # é
`;

test("text, bytes and objects are checked, with or without init", async () => {
  expect(validate(INPUT).findings.map(({ rule }) => rule)).toEqual(["ambiguous-address"]);
  await init();
  expect(fix(encode(INPUT, "utf-8")).files[0].text).toContain("10.244.0.0/16");
  const input = { apiVersion: "v1", kind: "Node", spec: { podCIDR: "10.0.0.0/33" } };
  expect(validate({ input }).valid).toBe(false);
  expect(() => validate({ colour: "red" })).toThrow(NetvetError);
});

test("the lean entry gives the same report", () => {
  expect(require("netvet/documents").validate(INPUT)).toEqual(validate(INPUT));
});

test("bytes that are not UTF-8 are decoded", () => {
  expect(decode(Uint8Array.of(0x23, 0xe9)).text).toBe("#é");
});

test("the map draws", () => {
  const map = document.body.appendChild(document.createElement("netvet-map"));
  map.clusters = describeClusters(INPUT).clusters;
  expect(map.shadowRoot.textContent).toContain("10.244.0.0/16");
});

test("no global is patched", () => {
  expect(globalThis.TextDecoder).toBeUndefined();
});
