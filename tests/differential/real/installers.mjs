// The installers' and CNIs' own verdicts, each as `{refused, reason?, warnings}`.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** kind asks Docker about itself, its clusters and the image. This one starts nothing, so kind stops there. */
const DOCKER = `#!/bin/sh
case "$1" in
  info) echo '{"CgroupVersion": "2"}' ;;
  ps | inspect) ;;
  *) exit 1 ;;
esac
`;

function run(program, args, options) {
  const result = spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, ...options });
  if (result.status === null) throw result.error ?? new Error(`${program} was killed`);
  return result;
}

function inFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), "netvet-differential-"));
  try {
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const verdict = (refused, output) => ({
  refused,
  reason: refused ? output.replace(/\s+/g, " ").trim() : undefined,
  warnings: [],
});

const talos = (bin, texts) =>
  inFolder((folder) =>
    texts.map((text) => {
      const file = join(folder, "machine.yaml");
      writeFileSync(file, text);
      const args = ["validate", "--mode", "cloud", "--config", file];
      const { status, stderr } = run(join(bin, "talosctl"), args, { env: { HOME: folder } });
      return verdict(status !== 0, stderr);
    }),
  );

const kind = (bin, texts) =>
  inFolder((folder) => {
    writeFileSync(join(folder, "docker"), DOCKER, { mode: 0o755 });
    const env = { PATH: folder, HOME: folder, KIND_EXPERIMENTAL_PROVIDER: "docker" };
    return texts.map((input) => {
      const args = ["create", "cluster", "--retain", "--config", "-"];
      const { stderr } = run(join(bin, "kind"), args, { env, input });
      return verdict(!stderr.includes("Creating cluster"), stderr.replace(/^using docker.*/, ""));
    });
  });

/** A Go program of this folder, which answers a line for a line. */
const byLine =
  (program, ...args) =>
  (bin, texts) => {
    const input = texts.map((text) => JSON.stringify(text)).join("\n");
    const { status, stdout, stderr } = run(join(bin, program), args, { input });
    if (status !== 0) throw new Error(stderr);
    const answers = stdout.trimEnd().split("\n");
    return answers.map((line) => ({ ...JSON.parse(line), warnings: [] }));
  };

/** By component: from the folder of its program and some texts, their verdicts. */
export const INSTALLER_VERDICTS = {
  talos,
  kind,
  kops: byLine("kops"),
  flannel: byLine("cnis", "flannel"),
  "host-local": byLine("cnis", "host-local"),
};
