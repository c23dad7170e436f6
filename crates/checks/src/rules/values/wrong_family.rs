use netvet_base::finding::{Example, Rule, Severity};

pub static WRONG_FAMILY: Rule = Rule {
    id: "wrong-family",
    severity: Severity::Error,
    summary: "An address or range is not of the family that its field calls for.",
    explanation: "An IPv4-mapped address counts as IPv4.",
    example: Example::Text {
        bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: fd00:10::/112
",
        repair: ("ipv4", "ipv6"),
    },
};
