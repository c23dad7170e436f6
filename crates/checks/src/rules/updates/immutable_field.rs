use netvet_base::finding::{Example, Rule, Severity};

pub static IMMUTABLE_FIELD: Rule = Rule {
    id: "immutable-field",
    severity: Severity::Error,
    summary: "An update changes a field that is frozen.",
    explanation: "Frozen fields are compared as text and in order, so another spelling of the same address is a \
        change too. Needs the old version.",
    example: Example::Update {
        bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  podCIDR: 10.244.2.0/24
",
        repair: ("244.2", "244.1"),
    },
};
