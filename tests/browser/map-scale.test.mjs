import assert from "node:assert/strict";
import { test } from "node:test";
import { formatCount, toNumber } from "../../pkg/map/numbers.js";
import { createScale } from "../../pkg/map/scale.js";

test("two bars overlap on the axis exactly when their ranges do", () => {
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return BigInt(seed % below);
  };
  for (let round = 0; round < 300; round++) {
    const ranges = Array.from({ length: 5 }, () => {
      const size = 1n << (random(8) * 16n);
      const first = random(6) * size;
      return { first, last: first + size - 1n };
    });
    const scale = createScale(ranges);
    for (const a of ranges) {
      const x = scale(a);
      assert.ok(x.left >= 0 && x.width > 0.01 && x.left + x.width < 1.000001);
      for (const b of ranges) {
        const y = scale(b);
        const shared = Math.min(x.left + x.width, y.left + y.width) - Math.max(x.left, y.left);
        assert.equal(shared > 1e-9, a.first <= b.last && b.first <= a.last);
      }
    }
  }
});

test("addresses become numbers", () => {
  assert.equal(toNumber("10.0.1.2"), 0x0a000102n);
  assert.equal(toNumber("::"), 0n);
  assert.equal(toNumber("fd00::1:2"), (0xfd00n << 112n) + 0x10002n);
  assert.equal(toNumber("1:2:3:4:5:6:7:8"), 0x0001_0002_0003_0004_0005_0006_0007_0008n);
  assert.equal(toNumber("::ffff:10.0.1.2"), 0xffff0a000102n);
});

test("a large count is a power of two, and says when it is not exact", () => {
  const counts = [1048574n, 1n << 72n, (1n << 64n) - 1n].map(String);
  assert.deepEqual(counts.map(formatCount), ["1,048,574", "2⁷²", "≈2⁶⁴"]);
});
