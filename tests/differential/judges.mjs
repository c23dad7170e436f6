/** `judgedAs` is the version that netvet is asked about. */
function judge(component, release, count, { flags = [], judgedAs, suffix = "" } = {}) {
  const minor = Number(release.split(".")[1]);
  const id = `${component}-${release}${suffix}`;
  return { id, component, release, minor, count, flags, judgedAs: judgedAs ?? `1.${minor}` };
}

/** The real components that netvet is held against, and how many inputs each gets. */
export const JUDGES = [
  judge("kube-apiserver", "1.25.3", 4000, {
    flags: ["--runtime-config=networking.k8s.io/v1alpha1=true"],
  }),
  judge("kube-apiserver", "1.29.4", 4000),
  judge("kube-apiserver", "1.33.4", 3000),
  judge("kube-apiserver", "1.34.3", 8000),
  // conda-forge has no 1.36, which turns this gate on by default.
  judge("kube-apiserver", "1.34.3", 6000, {
    flags: ["--feature-gates=StrictIPCIDRValidation=true"],
    judgedAs: "1.36",
    suffix: "-strict",
  }),
  judge("kubeadm", "1.29.4", 2000),
  judge("kubeadm", "1.34.3", 3000),
  judge("talos", "1.12.6", 2000, { judgedAs: "1.35" }),
  judge("kind", "0.33.0", 2000, { judgedAs: "1.35" }),
  judge("kops", "1.36.0", 3000, { judgedAs: "1.34" }),
  judge("flannel", "0.28.11", 3000, { judgedAs: "1.36" }),
  judge("host-local", "1.10.0", 3000, { judgedAs: "1.36" }),
];

/** The real program that the Kustomize resolver is held against. It refuses about one tree in ten. */
export const KUSTOMIZE = {
  id: "kustomize-5.8.1",
  component: "kustomize",
  release: "5.8.1",
  count: 2400,
};

/** The real program that the Terraform evaluator is held against. */
export const OPENTOFU = {
  id: "opentofu-1.11.5",
  component: "opentofu",
  release: "1.11.5",
  count: 5000,
};
