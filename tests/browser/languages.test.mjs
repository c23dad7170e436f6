import assert from "node:assert/strict";
import { test } from "node:test";
import { openPlayground } from "./playground.mjs";

test("pasted Terraform and shell are one click from being read, and are coloured", async (t) => {
  const playground = await openPlayground(t);
  const colourOf = (text) =>
    playground.editor
      .getByText(text)
      .last()
      .evaluate((own) => getComputedStyle(own).color);
  for (const [language, keyword, plain, text] of [
    [
      "Terraform",
      "resource",
      "aws_vpc",
      'resource "aws_vpc" "a" {\n  cidr_block = "10.0.0.0/33"\n}\n',
    ],
    [
      "a shell script",
      "export",
      "kubeadm",
      'export PODS=10.0.0.0/33\nkubeadm init --pod-network-cidr "$PODS"\n',
    ],
  ]) {
    await playground.openExample("Start empty");
    await playground.paste(text);
    await playground.press(language);
    assert.deepEqual(await playground.findings(), [["invalid-range", "10.0.0.0/33"]]);
    await playground.editor.getByText(keyword, { exact: true }).waitFor();
    assert.notEqual(await colourOf(keyword), await colourOf(plain));
  }
});

test("Enter after a key indents, and after a value does not", async (t) => {
  const playground = await openPlayground(t);
  await playground.openExample("Start empty");
  await playground.page.keyboard.type("spec:\nname: a\npools:\n- ranges:\nfirst: b");
  assert.equal(
    await playground.text(),
    "spec:\n  name: a\n  pools:\n    - ranges:\n        first: b",
  );
});
