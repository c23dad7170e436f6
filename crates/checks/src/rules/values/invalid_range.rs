use netvet_base::finding::{Example, Rule, Severity};

pub static INVALID_RANGE: Rule = Rule {
    id: "invalid-range",
    severity: Severity::Error,
    summary: "A range is not an address and a prefix length.",
    explanation: "No component takes a bare address, a dotted mask, brackets or a zone, and most do not trim a space \
        after a comma.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/255.255.0.0
",
        repair: ("255.255.0.0", "16"),
    },
};
