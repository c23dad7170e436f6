//! Changes to a live cluster. In the examples, the good one is the old version.

use netvet_base::finding::{Rule, Severity};

pub(super) static RULES: &[&Rule] = &[&IMMUTABLE_FIELD, &RANGE_CHANGED, &NOT_COMPARED];

pub static IMMUTABLE_FIELD: Rule = Rule {
    id: "immutable-field",
    severity: Severity::Error,
    summary: "An update changes a field that is frozen.",
    explanation: "Frozen fields are compared as text and in order, so another spelling of the same address is a \
        change too. Needs the old version.",
    bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  podCIDR: 10.244.2.0/24
",
    repair: ("244.2", "244.1"),
};

pub static RANGE_CHANGED: Rule = Rule {
    id: "range-changed",
    severity: Severity::Warning,
    summary: "An update changes a cluster's pod range, service range or node block size.",
    explanation: "Nothing refuses it, but nodes and Services keep what they have, and the controller manager exits \
        when a node's block is outside its range. Adding a family to a live cluster fails the same way. Needs the \
        old version.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.245.0.0/16
",
    repair: ("245", "244"),
};

pub static NOT_COMPARED: Rule = Rule {
    id: "not-compared",
    severity: Severity::Note,
    summary: "Part of an update had no old version to be compared with.",
    explanation: "It was checked as new, so a frozen field may have changed unseen. Objects are paired by kind, name \
        and namespace. One with no namespace is paired with the only other of its name, and a kubeadm file with the \
        `kubeadm-config` ConfigMap. Needs the old version.",
    bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-2
",
    repair: ("worker-2", "worker-1"),
};
