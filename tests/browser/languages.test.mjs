import assert from "node:assert/strict";
import { test } from "node:test";
import { OVERLAPPING } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

test("pasted Terraform and shell are read and coloured, and so is YAML after them", async (t) => {
  const playground = await openPlayground(t);
  const colourOf = (text) =>
    playground.editor
      .getByText(text)
      .last()
      .evaluate((own) => getComputedStyle(own).color);
  for (const [keyword, plain, text] of [
    [
      "resource",
      "aws_vpc",
      '// The lab\nresource "aws_vpc" "a" {\n  cidr_block = true ? "10.0.0.0/33" : null\n}\n',
    ],
    ["export", "kubeadm", 'export PODS=10.0.0.0/33\nkubeadm init --pod-network-cidr "$PODS"\n'],
  ]) {
    await playground.paste(text);
    assert.deepEqual(await playground.findings(), [["invalid-range", "10.0.0.0/33"]]);
    await playground.editor.getByText(keyword, { exact: true }).waitFor();
    assert.notEqual(await colourOf(keyword), await colourOf(plain));
  }
  await playground.reload();
  await playground.paste(OVERLAPPING);
  assert.deepEqual(await playground.rules(), ["range-overlap"]);
});

test("a command is read behind a prompt, in a tab of Terraform too", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste('resource "aws_vpc" "a" {}\n');
  await playground.reload();
  for (const prompt of ["[user@cp1 ~]$", "[root@cp1 ~]#"]) {
    await playground.paste(`${prompt} kubeadm init --pod-network-cidr 10.0.0.0/33\n`);
    assert.deepEqual(await playground.findings(), [["invalid-range", "10.0.0.0/33"]]);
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
