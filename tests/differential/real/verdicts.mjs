import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fail, say } from "../../../scripts/lib/process.mjs";
import { CACHE, savedVerdicts } from "./cache.mjs";

const RECORDER = fileURLToPath(new URL("record.mjs", import.meta.url));
const KOPS = fileURLToPath(new URL("kops", import.meta.url));
const CNIS = fileURLToPath(new URL("cnis", import.meta.url));

function distributionOf({ component, release }) {
  if (component === "kustomize") {
    return { name: "kustomize", packages: [`kustomize=${release}`], programs: ["kustomize"] };
  }
  if (component === "helm" || component === "helmfile") {
    const packages = [
      "kubernetes-helm=4.2.0",
      ...(component === "helm" ? [] : [`helmfile=${release}`]),
    ];
    return { name: component, packages, programs: [component] };
  }
  if (component === "talos")
    return { name: "talos", packages: [`talosctl=${release}`], programs: ["talosctl"] };
  if (component === "kind")
    return { name: "kind", goPackage: `sigs.k8s.io/kind@v${release}`, programs: ["kind"] };
  if (component === "kops") return { name: "kops", goPackage: ".", cwd: KOPS, programs: ["kops"] };
  if (component === "bash" || component === "make") {
    return { name: component, packages: [`${component}=${release}`], programs: [component] };
  }
  if (component === "ansible" || component === "ansible-playbook") {
    const programs = ["python", "ansible-inventory"];
    return { name: "ansible", packages: [`ansible-core=${release}`], programs };
  }
  if (component === "bicep") {
    return { name: "bicep", packages: [`bicep=${release}`], programs: ["bicep"] };
  }
  if (component === "opentofu") {
    return { name: "opentofu", packages: [`opentofu=${release}`], programs: ["tofu"] };
  }
  if (component === "terragrunt") {
    const packages = [`terragrunt=${release}`, "opentofu=1.11.5"];
    return { name: "terragrunt", packages, programs: ["terragrunt", "tofu"] };
  }
  if (component === "flannel" || component === "host-local")
    return { name: component, goPackage: ".", cwd: CNIS, programs: ["cnis"] };
  return {
    name: "kubernetes",
    packages: [`kubernetes-server=${release}`, "etcd>=3.4.13"],
    programs: ["etcd", "kube-apiserver", "kube-controller-manager", "kubeadm"],
  };
}

/** The folder of this judge's programs, installed on first use. */
function install(judge) {
  const { name, packages, goPackage, cwd, programs } = distributionOf(judge);
  const prefix = join(CACHE, `${name}-${judge.release}`);
  const bin = join(prefix, "bin");
  if (programs.every((program) => existsSync(join(bin, program)))) return bin;

  if (goPackage) {
    say(`building ${name} ${judge.release} into ${prefix}`);
    // Without optimisation, the clouds' libraries compile in a fraction of the time.
    const args = ["install", "-gcflags=all=-N -l", goPackage];
    const env = { ...process.env, GOBIN: bin, CGO_ENABLED: "0" };
    if (spawnSync("go", args, { cwd, env, stdio: "inherit" }).status !== 0)
      fail(`could not build ${name}: it needs Go`);
    return bin;
  }
  say(`installing ${packages.join(" and ")} into ${prefix}`);
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "-c", "conda-forge", ...packages];
  if (spawnSync("micromamba", args, { stdio: "inherit" }).status !== 0) {
    fail(`install micromamba, or put ${programs.join(", ")} of ${name} ${judge.release} in ${bin}`);
  }
  return bin;
}

/** What the real component says of each input. It is asked only about those not yet recorded. */
export function realVerdicts(judge, inputs) {
  const saved = savedVerdicts(judge, inputs);
  const missing = inputs.filter((_, index) => !saved[index]);
  if (missing.length === 0) return saved;

  const bin = install(judge);
  say(`asking ${judge.id} about ${missing.length} inputs`);
  const { status } = spawnSync(
    "unshare",
    ["--map-root-user", "--net", process.execPath, RECORDER],
    {
      input: JSON.stringify({ judge, bin, inputs: missing }),
      stdio: ["pipe", "inherit", "inherit"],
    },
  );
  if (status !== 0) fail(`could not run ${judge.id}: it needs Linux, \`unshare -rn\` and \`ip\``);
  return savedVerdicts(judge, inputs);
}
