use netvet_base::finding::{Example, Rule, Severity};

pub static MISSING_PATH: Rule = Rule {
    id: "missing-path",
    severity: Severity::Warning,
    summary: "A Flux Kustomization names a folder of this repository that holds no manifest.",
    explanation: "Flux fails on a path that does not exist, and whatever was meant is not checked as a part of the \
        cluster. A path in another repository, or outside the folder that is checked, is not reported.",
    example: Example::Files {
        bad: &[
            (
                "flux/network.yaml",
                "\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: network
spec:
  path: ./apps/netwrok
  sourceRef: {kind: GitRepository, name: flux-system}
",
            ),
            (
                "apps/network/pool.yaml",
                "\
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: lan
spec:
  addresses: [192.168.10.20-192.168.10.29]
",
            ),
        ],
        repair: ("netwrok", "network"),
    },
};
