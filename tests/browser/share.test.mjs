import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { folderWith, HEALTHY, node, OVERLAPPING } from "./inputs.mjs";
import { jsonOfLink, openPlayground } from "./playground.mjs";

// Links like this one are out in the world: never regenerate it.
const VERSION_1 =
  "#share=1.eJy1jjFOxDAURK9iTW2ZOBuB9FtoaCgoaDZbmPVnZW3ybdlOtKsop-BM3AsFUazoaWdG782CjzBwAe0XiBsZBImVi7m6cYBG5UsFAau-6T3_qV0Kb5xLiEJqtr2cg3hSL9FzLyNX5111pBa1EUjJ1-fk1dpLSXzc4hT94_PTayG1t41pu85Y09y13WEbQSMO_j8kzY1kPWi4Yw0zg6zGeXrnLFy5_CpBsGa3g0bmwnnm7ZF9aI29_-HYFhqnHKcU5ARCFIbGlLyrDKp54vUbNVJ1fg";

const linkTo = (json) => `#share=1.${deflateSync(JSON.stringify(json)).toString("base64url")}`;

test("a version 1 link opens with its files and settings", async (t) => {
  const playground = await openPlayground(t, { fragment: VERSION_1 });
  const { page } = playground;
  await playground.showing("node.yaml");

  assert.deepEqual(await playground.files(), ["node.yaml", "notes.yaml"]);
  assert.match(await playground.text(), /nœud.*10\.244\.1\.0\/24/s);
  assert.match(await page.locator("#old-editor .cm-content").innerText(), /10\.244\.0\.0\/24/);
  assert.equal(await page.locator("#version").inputValue(), "1.33");
  assert.equal(await page.locator("#reserved").inputValue(), "172.16.0.0/12");
  assert.equal(await page.locator("#grouping").inputValue(), "one");
});

test("a colleague sees what was shared, and no text that was out of sight", async (t) => {
  const sender = await openPlayground(t);
  const update = sender.page.getByLabel("Check as an update");
  await update.check();
  await update.uncheck();
  await sender.paste(OVERLAPPING);
  const fragment = await sender.share();

  assert.deepEqual(jsonOfLink(fragment).files, [{ name: "cluster.yaml", text: OVERLAPPING }]);

  const colleague = await openPlayground(t, { fragment });
  await colleague.page.locator("#documents", { hasText: "1 document" }).waitFor();
  assert.equal(await colleague.text(), OVERLAPPING);
  assert.deepEqual(await colleague.rules(), ["range-overlap"]);

  await colleague.editor.press("x");
  assert.equal(
    colleague.page.url(),
    colleague.url,
    "an edit takes the link out of the address bar",
  );
});

test("a link that cannot be opened says why, and leaves the text alone", async (t) => {
  const playground = await openPlayground(t);
  const file = { name: "a.yaml", text: "" };
  await playground.paste(HEALTHY);

  for (const [fragment, why] of [
    [VERSION_1.slice(0, -9), "damaged"],
    [VERSION_1.replace(/(?<=^.{60})./, (letter) => (letter === "A" ? "B" : "A")), "damaged"],
    ["#share=", "damaged"],
    ["#share=1.%%%", "damaged"],
    [linkTo(null), "damaged"],
    [linkTo({ files: [] }), "damaged"],
    [linkTo({ files: [{ name: "a.yaml", text: 7 }] }), "damaged"],
    [linkTo({ files: [file], active: 1 }), "damaged"],
    [VERSION_1.replace("=1.", "=2."), "newer"],
    [`#share=1.${"A".repeat(70_000)}`, "too large"],
    [linkTo({ files: [{ ...file, text: " ".repeat(30_000_000) }] }), "too large"],
  ]) {
    await playground.page.goto(playground.url + fragment);
    await playground.notice.getByText(why).waitFor();
    assert.equal(await playground.text(), HEALTHY);
    await playground.press("Dismiss");
  }
});

test("a good link sets the user's text aside, one click away", async (t) => {
  const playground = await openPlayground(t);
  await playground.paste(HEALTHY);
  await playground.page.goto(playground.url + VERSION_1);
  await playground.press("Go back");
  assert.equal(await playground.text(), HEALTHY);
});

test("files too large for a link are refused", async (t) => {
  const playground = await openPlayground(t);
  const noise = createHash("shake256", { outputLength: 60_000 }).digest("base64");
  // Keys are never masked.
  await playground.paste(noise.replaceAll("+", "-").replace(/.{80}/g, "$&: true\n") + HEALTHY);
  await playground.press("Share");
  await playground.page.locator("#shared").getByText("too large for a link").waitFor();
  assert.ok(await playground.button("Copy link").isDisabled());
  assert.equal(playground.page.url(), playground.url);
});

test("a link opens with a sentence's punctuation behind it", async (t) => {
  const playground = await openPlayground(t);
  for (const [index, end] of [".", ")", ").", "%22,"].entries()) {
    const name = `file-${index}.yaml`;
    await playground.page.goto(playground.url + linkTo({ files: [{ name, text: HEALTHY }] }) + end);
    await playground.showing(name);
  }
});

test("reloading on a link keeps line ends, and sets nothing aside", async (t) => {
  const playground = await openPlayground(t);
  const windows = node("a", "192.168.0.1").replaceAll("\n", "\r\n");
  const folder = folderWith(t, { "a.yaml": HEALTHY, "b.yaml": windows });
  await playground.drop(join(folder, "a.yaml"), join(folder, "b.yaml"));
  await playground.showing("a.yaml");
  await playground.share();
  await playground.file("b.yaml").click();
  await playground.reload();
  assert.equal(String(await playground.download()), windows);

  const colleague = await openPlayground(t, { fragment: VERSION_1 });
  await colleague.showing("node.yaml");
  await colleague.reload();
  for (const each of [playground, colleague]) {
    await each.press("Examples");
    assert.equal(await each.page.locator(".earlier").count(), 0);
  }
});

test("a link to a repository carries only the files that count", async (t) => {
  const sender = await openPlayground(t);
  const folder = folderWith(t, {
    "kustomization.yaml": "resources: [base, secret.yaml]\n",
    "base/kustomization.yaml": "resources: [kubeadm.yaml, node.yaml]\n",
    "base/kubeadm.yaml": HEALTHY,
    "base/node.yaml": node("a", "10.244.0.9"),
    "secret.yaml":
      "apiVersion: v1\nkind: Secret\nmetadata: { name: a }\nstringData: { key: hunter2 }\n",
    "ci/build.yaml": "steps: [hunter2]\n",
  });
  await sender.drop(folder);
  await sender.showing("node.yaml");
  const fragment = await sender.share();
  assert.doesNotMatch(JSON.stringify(jsonOfLink(fragment)), /hunter2|build\.yaml/);

  const colleague = await openPlayground(t, { fragment });
  await colleague.showing("node.yaml");
  assert.deepEqual(await colleague.verdict(), ["1 error"]);
  assert.deepEqual(await colleague.findings(), await sender.findings());
});
