import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fail } from "../../../scripts/lib/process.mjs";

/** Starting Ansible takes a second, so one process loads the command and forks for each folder. */
const RUNNER = `
import os, sys
from ansible.cli.inventory import main
for line in sys.stdin.read().splitlines():
    folder, source = line.split("\\t")
    if os.fork() == 0:
        os.chdir(folder)
        main(["ansible-inventory", "-i", source, "--playbook-dir", ".", "--list", "--output", "out.json"])
    if os.wait()[1] != 0:
        sys.exit(1)
`;

/** For each inventory, `{addresses}`: each host that has an `ansible_host`, with it. */
export function ansibleVerdicts(bin, inputs) {
  const root = mkdtempSync(join(tmpdir(), "netvet-differential-"));
  try {
    const folders = inputs.map((_, index) => join(root, String(index)));
    for (const [index, { files }] of inputs.entries()) {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folders[index], name)), { recursive: true });
        writeFileSync(join(folders[index], name), text);
      }
    }
    const { status, stderr, error } = spawnSync(join(bin, "python"), ["-c", RUNNER], {
      input: inputs.map(({ source }, index) => `${folders[index]}\t${source}\n`).join(""),
      env: {
        LC_ALL: "C.UTF-8",
        ANSIBLE_HOME: join(root, "home"),
        ANSIBLE_INVENTORY_UNPARSED_FAILED: "true",
      },
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
    if (status !== 0) fail(`ansible-inventory failed: ${error?.message ?? stderr.slice(-2000)}`);
    return folders.map((folder) => {
      const { hostvars } = JSON.parse(readFileSync(join(folder, "out.json"), "utf8"))._meta;
      const hosts = Object.entries(hostvars).filter(([, own]) => own.ansible_host);
      return { addresses: hosts.map(([host, own]) => `${host} ${own.ansible_host}`).sort() };
    });
  } finally {
    rmSync(root, { recursive: true });
  }
}
