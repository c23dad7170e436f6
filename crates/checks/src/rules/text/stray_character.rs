use netvet_base::finding::{Example, Rule, Severity};

pub static STRAY_CHARACTER: Rule = Rule {
    id: "stray-character",
    severity: Severity::Error,
    summary: "A typographic quote, no-break space or invisible character stands in for a plain one.",
    explanation: "Chats and word processors put these in. YAML takes them for part of a key or value, which then \
        means something else.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: “10.244.0.0/16”
",
        repair: ("“10.244.0.0/16”", "\"10.244.0.0/16\""),
    },
};
