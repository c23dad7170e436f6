import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode } from "netvet/encoding";

const TEXT = "# café\r\npodSubnet: 10.244.0.0/16\r\n";
const BOM = "\ufeff";
const utf16le = (text) => Buffer.from(text, "utf16le");
const utf16be = (text) => utf16le(text).swap16();

for (const [name, bytes, text, encoding] of [
  ["an empty file", Buffer.alloc(0), "", "utf-8"],
  ["UTF-8", Buffer.from(TEXT), TEXT, "utf-8"],
  ["UTF-8 with a BOM", Buffer.from(BOM + TEXT), BOM + TEXT, "utf-8"],
  ["UTF-16 LE with a BOM", utf16le(BOM + TEXT), BOM + TEXT, "utf-16le"],
  ["UTF-16 BE with a BOM", utf16be(BOM + TEXT), BOM + TEXT, "utf-16be"],
  ["UTF-16 without a BOM, which is not guessed,", utf16le("a: b"), "a\0:\0 \0b\0", "utf-8"],
  ["UTF-8 with one NUL", Buffer.from(`${TEXT}\0`), `${TEXT}\0`, "utf-8"],
  ["Windows-1252", Buffer.from("80819361949f", "hex"), "€\x81“a”Ÿ", "latin-1"],
  ["Latin-1", Buffer.from(TEXT, "latin1"), TEXT, "latin-1"],
  [
    "UTF-8 with a BOM and a stray byte",
    Buffer.concat([Buffer.from(`${BOM}${TEXT}# `), Buffer.of(0xe9)]),
    `${BOM}${TEXT}# \uf7e9`,
    "mixed",
  ],
]) {
  test(`${name} is read, and written back`, () => {
    assert.deepEqual(decode(bytes), { text, encoding });
    assert.deepEqual(Buffer.from(encode(text, encoding)), bytes);
  });
}

test("any bytes survive the round trip, as text that the module can hold", () => {
  const pieces = [
    ...["a: b\n", "é", "€", "😀", BOM, "\uf7e9", "\ufffd", "\0"].map((text) => Buffer.from(text)),
    ...["fffe", "feff", "e9", "80", "c0af", "eda080", "f4908080", "e282", "00d8", "6100"].map(
      (hex) => Buffer.from(hex, "hex"),
    ),
  ];
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % limit;
  };
  const seen = new Set();
  for (let round = 0; round < 5000; round++) {
    const bytes = Buffer.concat(
      Array.from({ length: below(7) }, () => pieces[below(pieces.length)]),
    );
    const { text, encoding } = decode(bytes);
    seen.add(encoding);
    assert.ok(text.isWellFormed(), bytes.toString("hex"));
    assert.deepEqual(Buffer.from(encode(text, encoding)), bytes);
  }
  assert.equal(seen.size, 5);
});

test("a character that Latin-1 cannot hold is refused, not mangled", () => {
  assert.throws(() => encode("日", "latin-1"), /Latin-1 cannot hold "日"/);
});
