use netvet_base::finding::{Example, Rule, Severity};

pub static MISSING_FIELD: Rule = Rule {
    id: "missing-field",
    severity: Severity::Error,
    summary: "A required network field is left out.",
    explanation: "The finding points at the nearest parent that is written.",
    example: Example::Text {
        bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  ipv4: 10.244.0.0/16
",
        repair: ("  ipv4", "  perNodeHostBits: 8\n  ipv4"),
    },
};
