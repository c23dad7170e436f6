// What the page can tell of a repository, beside its findings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { documents, folderWith, HEALTHY, kubeadm, node } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

const rowsIn = ({ page }, id) =>
  page
    .locator(`${id} tbody tr`)
    .evaluateAll((rows) =>
      rows.map(({ cells }) => [...cells].map((cell) => cell.textContent.trim())),
    );

test("a folder as the base gives the table of changes, after a reload and in a link too", async (t) => {
  const playground = await openPlayground(t);
  await playground.openFolder(
    folderWith(t, { "kubeadm.yaml": kubeadm("10.200.0.0/16", "10.96.0.0/12") }),
  );
  const [chooser] = await Promise.all([
    playground.page.waitForEvent("filechooser"),
    playground.press("Compare with a folder"),
  ]);
  await chooser.setFiles(folderWith(t, { "kubeadm.yaml": `# MARK\n${HEALTHY}` }));
  await playground.page.locator("#changes").waitFor();
  await playground.reload();
  const colleague = await openPlayground(t, { fragment: await playground.share() });
  assert.doesNotMatch(await playground.page.locator("#shared").textContent(), /MARK/);

  for (const each of [playground, colleague]) {
    await each.page.locator("#changes").waitFor();
    const [[, ...change]] = await rowsIn(each, "#changes");
    assert.deepEqual(change, ["pods", "10.244.0.0/16", "10.200.0.0/16"]);
    assert.deepEqual(await each.rules(), ["range-changed"]);
  }
  await playground.press(/^Stop comparing/);
  assert.deepEqual(await playground.verdict(), ["Clean"]);
});

test("a search says who holds an address, and which is free", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  await playground.paste(documents(HEALTHY, node("a", "192.168.0.1"), node("b", "192.168.0.2")));
  await playground.press("Networks");
  const query = page.getByLabel("Find an address or a range");
  await query.fill("192.168.0.0/24");
  await page.getByText("The next free address in 192.168.0.0/24 is 192.168.0.3.").waitFor();
  await query.fill("office");
  await page.locator("#found [role=alert]").waitFor();

  await query.fill("192.168.0.2");
  await page.locator("#found").getByRole("button", { name: "192.168.0.2" }).click();
  assert.equal(await playground.selection(), "192.168.0.2");
});

test("each file has its fate and the reason", async (t) => {
  const playground = await openPlayground(t);
  await playground.openFolder(folderWith(t, { "kubeadm.yaml": HEALTHY, "ci.yaml": "steps: []\n" }));
  await playground.press("Each file");
  await playground.page.locator("#fate-list table").waitFor();
  const [first, second] = (await rowsIn(playground, "#fate-list")).map(String);
  assert.match(first, /^kubeadm\.yaml,in .*declares/);
  assert.match(second, /^ci\.yaml,unrelated,nothing in it/);
});

test("the map of networks shows a link, and downloads as SVG", async (t) => {
  const playground = await openPlayground(t);
  await playground.openExample("Two clusters in one mesh");
  await playground.press("Networks");
  const saved = String(await playground.download("Download as SVG"));
  assert.match(saved, /^<svg xmlns="http:\/\/www\.w3\.org\/2000\/svg"/);
  assert.match(saved, /!\s10\.61\.0\.0\/16.*east is linked to west/s);
});

test("a network with no cluster in it is listed as one", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste('resource "aws_vpc" "a" {\n  cidr_block = "10.0.0.0/16"\n}\n');
  assert.match(await playground.page.locator("#account").innerText(), /a network · 1 file/);
});
