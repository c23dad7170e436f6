// Runs generated scripts, Makefiles and playbooks, with a `kubeadm` that only prints.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fail } from "../../../scripts/lib/process.mjs";

const KUBEADM = `#!/bin/sh\necho "given <\${2#*=}>"\n`;

/** Starting Ansible takes a second, so one process loads the command and forks for each folder. */
const PLAYER = `
import os, sys
from ansible.cli.playbook import main
for folder in sys.argv[1:]:
    if os.fork() == 0:
        os.chdir(folder)
        os.dup2(os.open("printed", os.O_WRONLY | os.O_CREAT), 1)
        main(["ansible-playbook", "-v", "-i", "hosts.ini", "site.yml"])
    os.wait()
`;

function run(program, args, options) {
  const { stdout, error } = spawnSync(program, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    ...options,
  });
  if (error) fail(`${program} failed: ${error.message}`);
  return stdout;
}

/** By component: from the folder of its program, the inputs' folders and an environment, what each prints. */
export const EVALUATOR_OUTPUTS = {
  bash: (bin, folders, env) =>
    folders.map((cwd) => run(join(bin, "bash"), ["up.sh"], { cwd, env })),
  make: (bin, folders, env) => folders.map((cwd) => run(join(bin, "make"), ["all"], { cwd, env })),
  "ansible-playbook": (bin, folders, env) => {
    run(join(bin, "python"), ["-c", PLAYER, ...folders], { env });
    return folders.map((folder) => readFileSync(join(folder, "printed"), "utf8"));
  },
};

/** For each input, `{ranges}`: those that `kubeadm` was given. None, if the tool refused it. */
export function evaluatorVerdicts(component, bin, inputs) {
  const root = mkdtempSync(join(tmpdir(), "netvet-differential-"));
  try {
    writeFileSync(join(root, "kubeadm"), KUBEADM, { mode: 0o755 });
    const folders = inputs.map((_, index) => join(root, String(index)));
    for (const [index, { files }] of inputs.entries()) {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folders[index], name)), { recursive: true });
        writeFileSync(join(folders[index], name), text);
      }
    }
    const env = {
      PATH: `${root}:${bin}:/usr/bin:/bin`,
      HOME: root,
      LC_ALL: "C.UTF-8",
      ANSIBLE_HOME: join(root, "home"),
    };
    return EVALUATOR_OUTPUTS[component](bin, folders, env).map((printed) => ({
      ranges: [...printed.matchAll(/given <([^>]*)>/g)].map(([, range]) => range),
    }));
  } finally {
    rmSync(root, { recursive: true });
  }
}
