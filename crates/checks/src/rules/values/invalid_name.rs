use netvet_base::finding::{Example, Rule, Severity};

pub static INVALID_NAME: Rule = Rule {
    id: "invalid-name",
    severity: Severity::Error,
    summary: "A DNS name or certificate name is malformed.",
    explanation: "A name is at most 253 characters of lower-case labels. A certificate name may also be an address, \
        or start with `*.`.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
apiServer:
  certSANs:
    - api.example.com:6443
",
        repair: (":6443", ""),
    },
};
