// A link holds what the findings and the map need, and the user sees that before it is copied.
import assert from "node:assert/strict";
import { test } from "node:test";
import { writeRepository } from "../../benches/repository.mjs";
import { folderWith, HEALTHY, kubeadm, OVERLAPPING } from "./inputs.mjs";
import { jsonOfLink, openPlayground } from "./playground.mjs";

const WITH_SECRETS = {
  Kubespray: {
    "inventory.ini":
      "[kube_control_plane]\nnode1 ip=10.233.64.9 ansible_become_pass=MARK1\n[kube_node]\nnode1\n",
    "group_vars/all/secrets.yml": "vault_word: MARK2\n",
    "group_vars/all/all.yml":
      "# was MARK3\nkube_pods_subnet: 10.233.64.0/18\nproxy: http://me:MARK4@proxy:3128\nkey: |\n  MARK5==\n",
    "host_vars/node1.yml": "ansible_ssh_pass: MARK6\n",
  },
  kubeadm: {
    "kubeadm.yaml": `${OVERLAPPING}---\napiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nbootstrapTokens: [{ token: MARK7.0123456789abcdef }]\n`,
  },
  Terraform: {
    "main.tf":
      'variable "cidr" {}\nvariable "word" {}\nresource "aws_vpc" "a" {\n  cidr_block = var.cidr\n}\n',
    "terraform.tfvars": 'cidr = "10.0.0.0/33"\nword = "two MARK8 words"\n',
  },
  "a script": {
    "up.sh": "WORD=MARK9\nkubeadm init --token MARK10 --pod-network-cidr=10.0.0.0/33\n",
  },
};

for (const [kind, files] of Object.entries(WITH_SECRETS)) {
  test(`a marked secret of ${kind} is in no link, and the verdict is`, async (t) => {
    const sender = await openPlayground(t);
    await sender.openFolder(folderWith(t, files));
    const fragment = await sender.share();
    assert.doesNotMatch(JSON.stringify(jsonOfLink(fragment)), /MARK|secrets\.yml/);

    const colleague = await openPlayground(t, { fragment });
    await colleague.page.locator("#folder-name", { hasText: "netvet-" }).waitFor();
    await colleague.checked();
    assert.notDeepEqual(await sender.rules(), []);
    assert.deepEqual(await colleague.findings(), await sender.findings());
  });
}

test("the dialog shows the link's text before anything is copied", async (t) => {
  const playground = await openPlayground(t);
  const { page } = playground;
  const text = `${OVERLAPPING}certificatesDir: /private\n`;
  await playground.paste(text);
  await playground.press("Share");
  const shown = await page.locator("#shared pre").first().textContent();
  assert.equal(shown, `${OVERLAPPING}certificatesDir: xxx\n`);
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), text);
  assert.equal(page.url(), playground.url);

  await playground.press("Close");
  assert.deepEqual(jsonOfLink(await playground.share()).files, [
    { name: "cluster.yaml", text: shown },
  ]);
});

test("one cluster of a thousand files can be shared", async (t) => {
  const sender = await openPlayground(t);
  const folder = folderWith(t, {
    "edge/kubeadm.yaml": `${kubeadm("10.100.0.0/16", "10.96.0.0/12")}clusterName: edge\n`,
  });
  writeRepository(folder);
  await sender.openFolder(folder);
  await sender.page.getByLabel("Cluster to show").selectOption("edge");
  const { files } = jsonOfLink(await sender.share());
  const names = files.map(({ name }) => name);
  assert.ok(names.includes("edge/kubeadm.yaml") && names.length < 5, String(names));
  assert.ok(!names.includes("talos/talconfig.yaml"), "the other cluster stays behind");
});

test("a link keeps line ends, and the sender's verdict whatever the colleague has set", async (t) => {
  const windows = HEALTHY.replaceAll("\n", "\r\n");
  const sender = await openPlayground(t);
  await sender.openFolder(folderWith(t, { "kubeadm.yaml": windows }));
  const fragment = await sender.share();

  const colleague = await openPlayground(t);
  await colleague.reserved.fill("10.0.0.0/8");
  await colleague.page.goto(colleague.url + fragment);
  await colleague.showing("kubeadm.yaml");
  assert.deepEqual(await colleague.verdict(), ["Clean"]);
  assert.equal(String(await colleague.download()), windows);

  await colleague.reserved.fill("172.16.0.0/12");
  await colleague.openExample("Start empty");
  assert.equal(await colleague.reserved.inputValue(), "10.0.0.0/8");
});
