use netvet_base::finding::{Example, Rule, Severity};

pub static RANGE_CHANGED: Rule = Rule {
    id: "range-changed",
    severity: Severity::Warning,
    summary: "An update changes a cluster's pod range, service range or node block size.",
    explanation: "Nothing refuses it, but nodes and Services keep what they have, and the controller manager exits \
        when a node's block is outside its range. Adding a family to a live cluster fails the same way. Needs the \
        old version.",
    example: Example::Update {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.245.0.0/16
",
        repair: ("245", "244"),
    },
};
