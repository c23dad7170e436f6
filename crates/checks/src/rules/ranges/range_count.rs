use netvet_base::finding::{Example, Rule, Severity};

pub static RANGE_COUNT: Rule = Rule {
    id: "range-count",
    severity: Severity::Error,
    summary: "A list has more than one range of a family.",
    explanation: "Pod ranges, service ranges and cluster IPs come alone, or as one IPv4 and one IPv6. Cluster API \
        admits any number, and the machines then fail.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16,10.245.0.0/16
",
        repair: ("0/16,10.245.0.0/16", "0/15"),
    },
};
