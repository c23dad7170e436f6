use netvet_base::finding::{Example, Rule, Severity};

pub static INCLUDE_CYCLE: Rule = Rule {
    id: "include-cycle",
    severity: Severity::Error,
    summary: "A kustomization or a Terraform module includes itself, directly or through others.",
    explanation: "The tool refuses it, so none of it is deployed. The files in the cycle are still checked.",
    example: Example::Files {
        bad: &[(
            "kustomization.yaml",
            "\
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [.]
configMapGenerator:
  - name: cilium-config
    literals: [ipam=cluster-pool, cluster-pool-ipv4-cidr=10.244.0.0/16]
",
        )],
        repair: ("[.]", "[]"),
    },
};
