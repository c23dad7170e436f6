use netvet_base::finding::{Example, Rule, Severity};

pub static LOST_KEY: Rule = Rule {
    id: "lost-key",
    severity: Severity::Warning,
    summary: "A network key is misspelt, misplaced, invented, superseded or repeated.",
    explanation: "Its value never takes effect. Many installers skip such a key with a log line at most, and build \
        the cluster on a default.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubset: 10.244.0.0/16
",
        repair: ("podSubset", "podSubnet"),
    },
};
