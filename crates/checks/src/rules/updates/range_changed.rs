use netvet_base::finding::{Example, Rule, Severity};

pub static RANGE_CHANGED: Rule = Rule {
    id: "range-changed",
    severity: Severity::Error,
    summary: "A change gives a running cluster another pod range, service range or node block size.",
    explanation: "Nothing refuses it, but nodes and Services keep what they have, and the controller manager exits \
        when a node's block is outside its range. It is a warning where a range only grows, a family is added or the \
        block size changes, and at admission. Needs a base or the old version. To make an intended change, list it \
        under `accept` as the help says.",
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
