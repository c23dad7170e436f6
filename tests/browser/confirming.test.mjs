import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { unzipSync } from "fflate";
import { flannel, folderWith, HEALTHY } from "./inputs.mjs";
import { openPlayground } from "./playground.mjs";

const COMMAND = fileURLToPath(new URL("../../pkg/bin/netvet.cjs", import.meta.url));

test("confirming moves no file, and gives a whole .netvet.yaml that the command agrees with", async (t) => {
  const playground = await openPlayground(t);
  const folder = folderWith(t, {
    ".netvet.yaml": "# Ours\nversion: 1\nclusters:\n  bern: [bern]\nexclude: [vendor/]\n",
    "bern/kubeadm.yaml": HEALTHY,
    "oslo/kubeadm.yaml": `${HEALTHY}clusterName: oslo\n`,
    "oslo/flannel.yaml": flannel("10.50.0.0/16"),
    "rome/kubeadm.yaml": `${HEALTHY}clusterName: rome\n`,
    "rome/flannel.yaml": flannel("10.60.0.0/16"),
  });
  await playground.openFolder(folder);
  await playground.reserved.fill("10.96.8.0/24");
  const members = () => playground.page.locator("#account details li .link").allTextContents();
  await playground.checked();
  const before = await members();
  await playground.confirm("oslo");
  await playground.confirm("rome");
  assert.deepEqual((await members()).sort(), before.sort());

  const { ".netvet.yaml": settings } = unzipSync(
    await playground.download("Download .netvet.yaml"),
  );
  assert.match(Buffer.from(settings).toString(), /^# Ours\nversion: 1\nexclude/);
  writeFileSync(join(folder, ".netvet.yaml"), settings);
  const args = [COMMAND, ".", "--format", "json"];
  const { summary } = JSON.parse(spawnSync(process.execPath, args, { cwd: folder }).stdout);
  assert.deepEqual([summary.errors, summary.warnings], [5, 0]);
  assert.deepEqual(await playground.verdict(), ["5 errors"]);
});
