use netvet_base::finding::{Example, Rule, Severity};

pub static NOT_COMPARED: Rule = Rule {
    id: "not-compared",
    severity: Severity::Note,
    summary: "Part of an update had no old version to be compared with.",
    explanation: "It was checked as new, so a frozen field may have changed unseen. Objects are paired by kind, name \
        and namespace. One with no namespace is paired with the only other of its name, and a kubeadm file with the \
        `kubeadm-config` ConfigMap. Needs the old version.",
    example: Example::Update {
        bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-2
",
        repair: ("worker-2", "worker-1"),
    },
};
