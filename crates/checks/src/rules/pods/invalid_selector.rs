use netvet_base::finding::{Example, Rule, Severity};

pub static INVALID_SELECTOR: Rule = Rule {
    id: "invalid-selector",
    severity: Severity::Error,
    summary: "A ClusterCIDR's node selector is malformed.",
    explanation: "`In` and `NotIn` take values, `Exists` and `DoesNotExist` none, and `Gt` and `Lt` one whole \
        number. The CRD's schema checks none of this, so the pool is accepted and never used.",
    example: Example::Text {
        bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: 10.244.0.0/16
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: rack, operator: Equals, values: [r1] }
",
        repair: ("Equals", "In"),
    },
};
